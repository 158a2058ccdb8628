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

    @Override
    public void run() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int i = 0; i < CALLS; i++) {
            Route route = Route.any(random);
            Backend.Job job = new Backend.Job("k" + random.nextInt(20), Caller::misbehave);
            CompletableFuture<String> result = Backend.call(route, job);
            if (random.nextInt(5) == 0) {
                result.cancel(true);
            }
            boolean fits = result.handle((value, thrown) -> thrown == null
                            ? value.equals(job.key()) || value.equals(Backend.FALLBACK)
                            : isExpected(thrown))
                    .join();
            Soak.check(fits, route + " answered " + (fits ? "" : result));
            Soak.check(!Thread.interrupted() || getsInterrupts, route + " left an interrupt behind");
            // Or a few threads would spend all their calls on one open breaker.
            LockSupport.parkNanos(random.nextInt(1_000_000));
        }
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
        return "done";
    }
}
