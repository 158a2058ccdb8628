package dev.retrofuse.agent.guard.concurrent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Clock;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A few threads while tasks are quick, and as many as it takes when they block. The tasks run the app's fallbacks and
 * continuations, which may wait for other tasks, so any fixed number of threads could deadlock.
 */
final class WorkerPool implements Executor {
    private static final int USUAL_THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final long CHECK_NANOS = MILLISECONDS.toNanos(10);

    private final ThreadPoolExecutor pool;
    private final Clock clock;
    private final AtomicBoolean watched = new AtomicBoolean();
    private final AtomicLong started = new AtomicLong();

    WorkerPool(ThreadFactory threads, Clock clock) {
        this.clock = clock;
        this.pool = new ThreadPoolExecutor(
                USUAL_THREADS, Integer.MAX_VALUE, 2, SECONDS, new LinkedTransferQueue<>(), threads);
        pool.allowCoreThreadTimeOut(true);
    }

    /** If no thread can start, the task stays in the queue, and each check tries again. */
    @Override
    public void execute(Runnable task) {
        pool.getQueue().add(() -> {
            started.incrementAndGet();
            task.run();
        });
        watch();
        startThread();
    }

    private void watch() {
        if (!watched.get() && watched.compareAndSet(false, true)) {
            try {
                long before = started.get();
                clock.schedule(CHECK_NANOS, () -> check(before));
            } catch (RuntimeException | Error noAlarm) {
                watched.set(false);
                Log.fault("watching the workers", noAlarm);
            }
        }
    }

    /** Doubles the pool if tasks are queued although its threads have not got through one each since the last check. */
    private void check(long startedBefore) {
        watched.set(false);
        if (pool.getQueue().isEmpty()) {
            pool.setCorePoolSize(USUAL_THREADS);
            return;
        }
        watch();
        int threads = Math.max(USUAL_THREADS, pool.getPoolSize());
        try {
            if (started.get() - startedBefore <= threads) {
                // It starts no more threads than there are tasks.
                pool.setCorePoolSize(2 * threads);
            }
        } catch (OutOfMemoryError noThread) {
            Log.fault("starting a worker", noThread);
        }
        startThread();
    }

    private void startThread() {
        try {
            pool.prestartCoreThread();
        } catch (OutOfMemoryError noThread) {
            Log.fault("starting a worker", noThread);
        }
    }
}
