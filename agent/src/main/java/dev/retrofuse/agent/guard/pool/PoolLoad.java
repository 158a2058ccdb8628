package dev.retrofuse.agent.guard.pool;

/** A thread pool at one moment. */
public final class PoolLoad {
    /** Virtual threads, or calls that hold no thread while they run. */
    public static final PoolLoad UNLIMITED = new PoolLoad(Integer.MAX_VALUE, 0, 0);

    /** Threads that may be few, but of which nothing is known. */
    public static final PoolLoad UNKNOWN = new PoolLoad(Integer.MAX_VALUE, 0, 0);

    /** The most threads that it will have. */
    public final int size;

    /** Includes the thread that asked. */
    public final int busy;

    /** Tasks that wait for a thread. */
    public final int queued;

    public PoolLoad(int size, int busy, int queued) {
        this.size = size;
        this.busy = busy;
        this.queued = queued;
    }

    /** The same, with this estimate if the pool does not count its busy threads, as JBoss Threads by default does not. */
    public PoolLoad orBusyWith(int estimate) {
        return busy > 0 || size == Integer.MAX_VALUE
                ? this
                : new PoolLoad(size, queued > 0 ? size : Math.min(size, estimate), queued);
    }

    public int free() {
        return Math.max(0, size - busy);
    }
}
