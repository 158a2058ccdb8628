package dev.retrofuse.agent.guard;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A breaker's calls in flight, and the queue for {@code max-concurrent}.
 *
 * <p>A slot goes to a waiter only by completing its promise. A waiter that times out or gives up completes that same
 * promise, so exactly one side wins, and a slot is never lost or given twice. Lowering the limit takes no slot away: the
 * calls in flight just drain.
 */
final class Slots {
    static final int UNLIMITED = Integer.MAX_VALUE;

    private final AtomicInteger inUse = new AtomicInteger();
    private final Queue<Promise> waiters = new ConcurrentLinkedQueue<>();

    /** Calls that observe mode let through. They are in flight, but would not have had a slot. */
    private final AtomicInteger refused = new AtomicInteger();

    private volatile int limit = UNLIMITED;

    void setLimit(int next) {
        limit = next;
        serveWaiters();
    }

    int inUse() {
        return inUse.get() + refused.get();
    }

    /** Returns the calls in flight, this one included. */
    int takeRegardless() {
        return inUse.incrementAndGet() + refused.get();
    }

    int watchRefusedCall() {
        return refused.incrementAndGet() + inUse.get();
    }

    void refusedCallEnded() {
        refused.decrementAndGet();
    }

    /** Ends in {@link Outcome#GO_AHEAD} with a slot, or in {@link Outcome#TIME_UP} or {@link Outcome#GAVE_UP} without. */
    Pending take(Call call, long waitNanos) {
        if (waiters.isEmpty() && tryTake()) {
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

    void release() {
        inUse.decrementAndGet();
        serveWaiters();
    }

    private boolean tryTake() {
        for (int taken = inUse.get(); taken < limit; taken = inUse.get()) {
            if (inUse.compareAndSet(taken, taken + 1)) {
                return true;
            }
        }
        return false;
    }

    private void serveWaiters() {
        while (!waiters.isEmpty() && tryTake()) {
            Promise next = waiters.poll();
            if (next == null || !next.complete(Outcome.GO_AHEAD)) {
                inUse.decrementAndGet();
            }
        }
    }
}
