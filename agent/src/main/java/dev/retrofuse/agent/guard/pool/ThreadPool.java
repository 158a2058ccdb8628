package dev.retrofuse.agent.guard.pool;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.function.Supplier;

/** Watches one of the app's thread pools. Only the pool's own threads ask, so the timer never waits for its lock. */
public final class ThreadPool {
    public static final ThreadPool UNLIMITED = new ThreadPool(PoolLoad.UNLIMITED);
    public static final ThreadPool UNKNOWN = new ThreadPool(PoolLoad.UNKNOWN);

    /** Measuring takes the pool's lock and visits each of its threads, which is too much for every call. */
    private static final long FRESH_NANOS = MICROSECONDS.toNanos(200);

    private final Supplier<PoolLoad> measure;
    private final boolean changes;

    // A race between two threads only measures twice.
    private volatile PoolLoad latest;
    private volatile boolean measured;
    private volatile long measuredAt;
    private volatile long queueingSince;
    private volatile int shortestQueue;

    public ThreadPool(Supplier<PoolLoad> measure) {
        this.measure = measure;
        this.changes = true;
        this.latest = PoolLoad.UNKNOWN;
    }

    private ThreadPool(PoolLoad constant) {
        this.measure = () -> constant;
        this.changes = false;
        this.latest = constant;
    }

    public PoolLoad load(long now) {
        if (!changes || (measured && now - measuredAt < FRESH_NANOS)) {
            return latest;
        }
        measuredAt = now;
        measured = true;
        PoolLoad load = measure.get();
        if (latest.queued == 0 || load.queued < shortestQueue) {
            queueingSince = now;
            shortestQueue = load.queued;
        }
        latest = load;
        return load;
    }

    /**
     * For how long its queue has been growing, as of the last {@link #load}. A backlog that is being worked off does not
     * count, so a batch job or the end of a burst is not taken for starvation.
     */
    public long starvedNanos(long now) {
        return latest.queued > shortestQueue ? now - queueingSince : 0;
    }
}
