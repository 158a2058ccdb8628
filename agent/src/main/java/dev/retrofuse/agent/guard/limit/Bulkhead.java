package dev.retrofuse.agent.guard.limit;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A breaker's calls in flight, and the queue for {@code max-concurrent}.
 *
 * <p>A slot is never handed over: the first waiter is woken, and takes it for itself. So taking and giving back are each
 * one atomic update, and no fault can lose a slot between two calls. Lowering the limit takes no slot away.
 */
public final class Bulkhead {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final AtomicIntegerFieldUpdater<Bulkhead> IN_USE =
            AtomicIntegerFieldUpdater.newUpdater(Bulkhead.class, "inUse");
    private static final AtomicIntegerFieldUpdater<Bulkhead> OBSERVED =
            AtomicIntegerFieldUpdater.newUpdater(Bulkhead.class, "observed");

    private volatile int inUse;

    /** Calls that only observe mode let through. They are in flight, but would not have had a slot. */
    private volatile int observed;

    private volatile int limit = UNLIMITED;
    private final Queue<Runnable> waiters = new ConcurrentLinkedQueue<>();

    public void setLimit(int next) {
        limit = next;
        wakeFirstWaiter();
    }

    public int inFlight() {
        return inUse + observed;
    }

    /** @param waiter the caller's place in the queue; null if it has none, and so comes after all that have */
    public boolean tryAcquire(@Nullable Runnable waiter) {
        for (int taken = inUse; taken < limit && waiters.peek() == waiter; taken = inUse) {
            if (IN_USE.compareAndSet(this, taken, taken + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Counts a call in, whatever the limit. Returns the calls in flight, this one included. */
    public int acquireRegardless(boolean onlyObserved) {
        return onlyObserved ? OBSERVED.incrementAndGet(this) + inUse : IN_USE.incrementAndGet(this) + observed;
    }

    /** Follow it with {@link #wakeFirstWaiter}. They are apart so that the caller knows if a fault came in between. */
    public void release(boolean onlyObserved) {
        (onlyObserved ? OBSERVED : IN_USE).decrementAndGet(this);
    }

    /** The waiter is run whenever it is first and a slot may be free. */
    public void enqueue(Runnable waiter) {
        waiters.add(waiter);
    }

    public void dequeue(Runnable waiter) {
        waiters.remove(waiter);
        wakeFirstWaiter();
    }

    public void wakeFirstWaiter() {
        Runnable first = waiters.peek();
        if (first != null && inUse < limit) {
            first.run();
        }
    }
}
