package dev.retrofuse.soak;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CallTimeoutException;
import java.io.IOError;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** One thread's share of a round: random calls, each of which must end in an answer that fits it. */
record Caller(boolean getsInterrupts) implements Runnable {
    private static final int CALLS = 500;
    private static final int QUICK_CALLS = 20;

    @Override
    public void run() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int i = 0; i < CALLS; i++) {
            Route route = Route.any(random);
            if (route == Route.QUICK) {
                for (int quick = 0; quick < QUICK_CALLS; quick++) {
                    call(route, new Job("q" + quick, () -> "done"), false);
                }
            } else {
                call(route, new Job("k" + random.nextInt(20), Caller::misbehave), random.nextInt(5) == 0);
            }
            // Or a few threads would spend all their calls on one open breaker.
            LockSupport.parkNanos(random.nextInt(1_000_000));
        }
    }

    private void call(Route route, Job job, boolean cancels) {
        CompletableFuture<String> result = Client.call(route, job);
        if (cancels) {
            result.cancel(true);
        }
        // An interrupted caller gets no fallback, and so gets the bad result itself.
        boolean keepsBadResult = route == Route.AUTO
                && Thread.currentThread().isInterrupted()
                && Job.ODD.equals(result.exceptionally(Throwable::toString).join());
        if (!keepsBadResult) {
            checkAnswer(route, job, result);
        }
        Soak.check(!Thread.interrupted() || getsInterrupts, route + " left an interrupt behind");
    }

    static void checkAnswer(Route route, Job job, CompletableFuture<String> result) {
        boolean fits = result.handle((value, thrown) -> thrown == null
                        ? job.key().equals(value) || Backend.FALLBACK.equals(value)
                        : isExpected(thrown) || (mayOverflow(route, job) && thrown instanceof StackOverflowError))
                .join();
        if (!fits) {
            Soak.check(
                    false,
                    route + (job.isDeep() ? " on a full stack" : "") + " answered "
                            + result.exceptionally(Throwable::toString).join());
        }
    }

    /** A call that waits can meet a deep call's overflow: as the run that it shares, or as the thread that wakes it. */
    private static boolean mayOverflow(Route route, Job job) {
        return job.isDeep() || (route.waitsForOthers() && route.deepCalls.sum() > 0);
    }

    private static boolean isExpected(Throwable thrown) {
        return thrown instanceof IOException
                || thrown instanceof IOError
                || thrown instanceof InterruptedException
                || thrown instanceof CancellationException
                || thrown instanceof CallRejectedException
                || thrown instanceof CallTimeoutException;
    }

    /** Outages come and go, so that breakers pass through every state. The pauses straddle the timeouts. */
    private static Object misbehave() throws Exception {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int dice = random.nextInt(100);
        if (dice < 10) {
            Thread.sleep(random.nextInt(12));
        } else if (dice < 12) {
            new CompletableFuture<>()
                    .completeOnTimeout("deaf to interrupts", 15, MILLISECONDS)
                    .join();
        } else if (dice < 14) {
            throw new IOError(null);
        }
        boolean outage = System.currentTimeMillis() / 50 % 4 == 0;
        if (random.nextInt(100) < (outage ? 90 : 10)) {
            throw new IOException("down");
        }
        return dice >= 95 ? Job.ODD : "done";
    }
}
