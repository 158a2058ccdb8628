package dev.retrofuse.agent.guard.concurrent;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.SystemClock;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;

/** Time and threads for the policies. Each thread ends by itself soon after its last task. */
public final class Scheduler implements Clock {
    public final SlowCallScanner slowCalls = new SlowCallScanner(this);

    private final Clock clock;
    private final Executor workers;
    private final Executor bodies;

    /**
     * @param workers carry async calls on after a wait, so that no app code runs on the clock's thread
     * @param bodies run bodies in {@code abandon} mode, each at once; every rule bounds its own use of them
     */
    public Scheduler(Clock clock, Executor workers, Executor bodies) {
        this.clock = clock;
        this.workers = workers;
        this.bodies = bodies;
    }

    /** @param threads makes the threads of a given name */
    public static Scheduler ofThisJvm(Function<String, ThreadFactory> threads) {
        Clock clock = new SystemClock(threads.apply("retrofuse-timer"));
        return new Scheduler(
                clock,
                new WorkerPool(threads.apply("retrofuse-worker"), clock),
                new ThreadPoolExecutor(
                        0, Integer.MAX_VALUE, 2, SECONDS, new SynchronousQueue<>(), threads.apply("retrofuse-call")));
    }

    @Override
    public long nanos() {
        return clock.nanos();
    }

    /** Orphans are released first, so that no deadline fires for a call that has ended. */
    @Override
    public Alarm schedule(long delayNanos, Runnable task) {
        return clock.schedule(delayNanos, () -> {
            try {
                Orphans.releaseAll();
            } finally {
                task.run();
            }
        });
    }

    /** Runs tasks on a worker, with the context class loader that this thread has now. */
    public Executor workers() {
        return withContextLoader(workers);
    }

    /** Likewise, but each on a thread of its own. It throws if there is none to be had. */
    public Executor bodies() {
        return withContextLoader(bodies);
    }

    private static Executor withContextLoader(Executor executor) {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return task -> executor.execute(() -> {
            Thread thread = Thread.currentThread();
            ClassLoader own = thread.getContextClassLoader();
            thread.setContextClassLoader(context);
            try {
                task.run();
            } finally {
                thread.setContextClassLoader(own);
            }
        });
    }
}
