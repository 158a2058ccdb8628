package dev.retrofuse.agent.guard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.DaemonThreads;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Time and threads for the steps. Each thread ends by itself soon after its last task. */
public final class Scheduler {
    /** Enough that a few fallbacks which block do not hold up everybody's timeouts. */
    private static final int WORKERS = 64;

    final Clock clock;
    final Patrol patrol;
    private final Executor workers;
    private final Executor bodies;

    /**
     * @param workers carry async calls on after a wait, so that no app code runs on the clock's thread
     * @param bodies run bodies in {@code abandon} mode, each at once; every rule bounds its own use of them
     */
    public Scheduler(Clock clock, Executor workers, Executor bodies) {
        this.clock = clock;
        this.patrol = new Patrol(clock);
        this.workers = workers;
        this.bodies = bodies;
    }

    public static Scheduler ofThisJvm() {
        ThreadPoolExecutor workers = new ThreadPoolExecutor(
                WORKERS, WORKERS, 2, SECONDS, new LinkedBlockingQueue<>(), new DaemonThreads("retrofuse-worker"));
        workers.allowCoreThreadTimeOut(true);
        return new Scheduler(
                Clock.SYSTEM,
                workers,
                new ThreadPoolExecutor(
                        0,
                        Integer.MAX_VALUE,
                        2,
                        SECONDS,
                        new SynchronousQueue<>(),
                        new DaemonThreads("retrofuse-call")));
    }

    /** The same outcome, but whatever follows it runs on a worker, with this thread's context class loader. */
    Pending onWorker(Promise promise) {
        Promise moved = new Promise();
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        promise.whenDone(outcome -> workers.execute(withLoader(context, () -> moved.complete(outcome))));
        return moved;
    }

    void runBody(Runnable body) {
        bodies.execute(withLoader(Thread.currentThread().getContextClassLoader(), body));
    }

    private static Runnable withLoader(@Nullable ClassLoader context, Runnable task) {
        return () -> {
            Thread thread = Thread.currentThread();
            ClassLoader own = thread.getContextClassLoader();
            thread.setContextClassLoader(context);
            try {
                task.run();
            } finally {
                thread.setContextClassLoader(own);
            }
        };
    }
}
