package dev.retrofuse.soak;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** A thread that calls with a nearly full stack until it is stopped, so that the agent overflows at many different points. */
final class DeepCaller {
    static final LongAdder OVERFLOWED = new LongAdder();
    static final LongAdder RETURNED = new LongAdder();

    private static final int STACK_BYTES = 144 << 10;

    /** An overflow takes far longer than a call. */
    private static final int CALLS_PER_DESCENT = 12;

    @SuppressWarnings("StaticAssignmentOfThrowable") // A body on a full stack has no room to make one.
    private static final IOException DOWN = new IOException("down");

    private static final Callable<?> WORKS = () -> "done";
    private static final Callable<?> FAILS = () -> {
        throw DOWN;
    };

    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(task -> new Thread(null, task, "deep", STACK_BYTES));
    private final Future<?> calling;
    private volatile boolean stopped;

    /** In frames above the end of the stack. */
    private int height;

    DeepCaller() {
        calling = thread.submit(() -> {
            while (!stopped) {
                callAtSeveralDepths(ThreadLocalRandom.current());
                LockSupport.parkNanos(500_000);
            }
        });
    }

    void stop() throws Exception {
        stopped = true;
        calling.get(1, MINUTES);
    }

    /** A thread that still seemed to be inside a call, or inside the agent, would get past an open breaker. */
    void checkStillProtected() throws Exception {
        for (Route route : Route.values()) {
            Job refused = new Job("after", () -> {
                Soak.check(false, route + " no longer protects a thread that has overflowed");
                return "done";
            });
            route.breaker().forceOpen();
            thread.submit(() -> Caller.checkAnswer(route, refused, Client.call(route, refused)))
                    .get(1, MINUTES);
            route.breaker().reset();
        }
        thread.shutdown();
    }

    private void callAtSeveralDepths(ThreadLocalRandom random) {
        DeepCall[] calls = new DeepCall[CALLS_PER_DESCENT];
        Arrays.setAll(calls, i -> new DeepCall(random));
        height = 0;
        descend(calls);
        // A call that has timed out may have had no stack left to take its interrupt back.
        Thread.interrupted();
        for (DeepCall call : calls) {
            call.finish();
        }
        Thread.interrupted();
    }

    /** Goes down to the end of the stack, and makes the calls on the way back. */
    @SuppressWarnings("InfiniteRecursion")
    private void descend(DeepCall[] calls) {
        try {
            descend(calls);
        } catch (StackOverflowError end) {
            // This is the deepest frame.
        }
        for (DeepCall call : calls) {
            if (call.framesLeft == height) {
                try {
                    call.returned = Client.invoke(call.route, call.job);
                } catch (Throwable thrown) {
                    call.thrown = thrown;
                }
            }
        }
        height++;
    }

    /** Near the end of the stack there is room to write its fields, but not to call a method. */
    private static final class DeepCall {
        final Route route;
        final boolean fails;
        final Job job;
        final int framesLeft;
        Object returned;
        Throwable thrown;

        DeepCall(ThreadLocalRandom random) {
            route = Route.any(random);
            fails = random.nextInt(4) == 0;
            job = new Job("k" + random.nextInt(20), fails ? FAILS : WORKS, new CompletableFuture<>());
            framesLeft = random.nextInt(1 << random.nextInt(3, 9));
            route.deepCalls.increment();
        }

        void finish() {
            (thrown instanceof StackOverflowError ? OVERFLOWED : RETURNED).increment();
            CompletableFuture<String> result =
                    thrown != null ? CompletableFuture.failedFuture(thrown) : Client.follow(returned);
            // Only now, since the agent cannot hear of a source that ends on a full stack.
            if (fails) {
                job.reply().completeExceptionally(DOWN);
            } else {
                job.reply().complete(job.key());
            }
            Caller.checkAnswer(route, job, result);
        }
    }
}
