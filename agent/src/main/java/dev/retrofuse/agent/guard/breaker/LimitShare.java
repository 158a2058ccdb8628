package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.guard.limit.Bulkhead;
import dev.retrofuse.agent.guard.limit.RateLimiter;
import org.jspecify.annotations.Nullable;

/**
 * What one {@link Admission} holds of its breaker's limits: a token of the rate limit, and a slot in the bulkhead or a
 * place in its queue. It keeps the admission's rule that a field is written right after the update that it stands for.
 */
final class LimitShare {
    private long turnNanos;
    private @Nullable Runnable waiter;
    private boolean holdsToken;
    private boolean holdsSlot;
    private boolean onlyObserved;

    /** False if no token comes within that time. */
    boolean reserveToken(Breaker on, BreakerConfig config, long maxWait) {
        if (config.rateCalls == 0) {
            turnNanos = 0;
            return true;
        }
        turnNanos = on.rateLimiter.reserve(config.rateCalls, config.ratePeriodNanos, maxWait, on.scheduler.nanos());
        holdsToken = turnNanos != RateLimiter.REFUSED;
        return holdsToken;
    }

    /** How long until the reserved token may be used. */
    long turnNanos() {
        return turnNanos;
    }

    void spendToken() {
        holdsToken = false;
    }

    /** The call did not happen after all, so its token goes back with its slot. */
    void unspendToken(Breaker on) {
        holdsToken = holdsSlot && on.config.rateCalls > 0;
    }

    /** @param wake takes a place in the queue, unless it is null */
    boolean tryTakeSlot(Breaker on, @Nullable Runnable wake) {
        if (waiter == null && wake != null) {
            waiter = wake;
            on.bulkhead.enqueue(wake);
        }
        Orphans.releaseAll();
        holdsSlot = on.bulkhead.tryAcquire(waiter);
        if (holdsSlot) {
            leaveQueue(on);
        }
        return holdsSlot;
    }

    /** Returns how many calls are now in flight. */
    int takeSlotRegardless(Breaker on, boolean observed) {
        int calls = on.bulkhead.acquireRegardless(observed);
        onlyObserved = observed;
        holdsSlot = true;
        return calls;
    }

    boolean isOnlyObserved() {
        return onlyObserved;
    }

    void giveBack(Breaker on) {
        if (holdsSlot) {
            Bulkhead bulkhead = on.bulkhead;
            bulkhead.release(onlyObserved);
            holdsSlot = false;
            onlyObserved = false;
            bulkhead.wakeFirstWaiter();
        }
        if (holdsToken) {
            on.rateLimiter.refund();
            holdsToken = false;
        }
        leaveQueue(on);
    }

    private void leaveQueue(Breaker on) {
        if (waiter != null) {
            on.bulkhead.dequeue(waiter);
            waiter = null;
        }
    }
}
