package dev.retrofuse.agent.guard;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A breaker's calls in flight, and the queue for {@code max-concurrent}.
 *
 * <p>A slot goes to a waiter only by completing its promise. A waiter that times out or gives up completes that same
 * promise, so exactly one side wins, and a slot is never lost or given twice. Lowering the limit takes no slot away: the
 * calls in flight just drain.
 */
final class Slots {
    static final int UNLIMITED = Integer.MAX_VALUE;

    private static final AtomicIntegerFieldUpdater<Slots> IN_USE =
            AtomicIntegerFieldUpdater.newUpdater(Slots.class, "inUse");
    private static final AtomicIntegerFieldUpdater<Slots> REFUSED =
            AtomicIntegerFieldUpdater.newUpdater(Slots.class, "refused");

    private volatile int inUse;
    private final Queue<Promise> waiters = new ConcurrentLinkedQueue<>();

    /** Calls that observe mode let through. They are in flight, but would not have had a slot. */
    private volatile int refused;

    private volatile int limit = UNLIMITED;

    void setLimit(int next) {
        limit = next;
        serveWaiters();
    }

    int inUse() {
        return inUse + refused;
    }

    /** Returns the calls in flight, this one included. */
    int takeRegardless() {
        return IN_USE.incrementAndGet(this) + refused;
    }

    int watchRefusedCall() {
        return REFUSED.incrementAndGet(this) + inUse;
    }

    void refusedCallEnded() {
        REFUSED.decrementAndGet(this);
    }

    /** Ends in {@link Outcome#GO_AHEAD} with a slot, or in {@link Outcome#TIME_UP} or {@link Outcome#GAVE_UP} without. */
    Pending take(Call call, long waitNanos) {
        if (tryTakeNow()) {
            return Outcome.GO_AHEAD;
        }
        if (waitNanos <= 0) {
            return Outcome.TIME_UP;
        }
        Promise waiter = new Promise();
        waiters.add(waiter);
        serveWaiters();
        return call.await(waiter, waitNanos).then(answer -> {
            if (answer != Outcome.GO_AHEAD) {
                waiters.remove(waiter);
            }
            return answer;
        });
    }

    boolean tryTakeNow() {
        return waiters.isEmpty() && tryTake();
    }

    void release() {
        IN_USE.decrementAndGet(this);
        // Lifting the limit has served every waiter.
        if (limit != UNLIMITED) {
            serveWaiters();
        }
    }

    private boolean tryTake() {
        for (int taken = inUse; taken < limit; taken = inUse) {
            if (IN_USE.compareAndSet(this, taken, taken + 1)) {
                return true;
            }
        }
        return false;
    }

    private void serveWaiters() {
        while (!waiters.isEmpty() && tryTake()) {
            Promise next = waiters.poll();
            if (next == null || !next.complete(Outcome.GO_AHEAD)) {
                IN_USE.decrementAndGet(this);
            }
        }
    }
}
