package dev.retrofuse.agent.guard.auto;

import dev.retrofuse.agent.guard.pool.PoolLoad;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that were queued in the callers' pool even while all was well, as those of a batch job are. Refusals would
 * fail them all within moments, and nobody would be served the sooner for it. A race can only lose one look.
 */
final class Backlog {
    private volatile @Nullable ThreadPool pool;
    private volatile int lastQueue;
    private volatile int standing;

    /** A queue stands if two looks in a row have found it, or a passing one would be taken for a batch. */
    void noteWhileWell(ThreadPool callers, PoolLoad load) {
        standing = pool == callers ? Math.min(lastQueue, load.queued) : 0;
        lastQueue = load.queued;
        pool = callers;
    }

    /** Whether the trouble has added nothing to the queue. */
    boolean isAllThatWaits(ThreadPool callers, PoolLoad load) {
        return pool == callers && load.queued > 0 && load.queued <= standing;
    }
}
