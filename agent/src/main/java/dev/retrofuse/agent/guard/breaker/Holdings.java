package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.auto.AutoBreaker;
import dev.retrofuse.agent.guard.auto.AutoCall;
import dev.retrofuse.agent.guard.auto.Verdict;
import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.guard.limit.Bulkhead;
import dev.retrofuse.agent.guard.limit.RateLimiter;
import dev.retrofuse.internal.Ending;
import org.jspecify.annotations.Nullable;

/**
 * What one {@link Admission} holds beside its permit: a token of the rate limit, a slot in the bulkhead or a place in its
 * queue, a measurement, and a place among an auto breaker's running calls. It keeps the admission's rule that a field is
 * written right after the update that it stands for.
 */
final class Holdings {
    private long turnNanos;
    private @Nullable Runnable waiter;
    private boolean holdsToken;
    private boolean holdsSlot;
    private boolean onlyObserved;
    private boolean measured;
    private long start;
    private @Nullable AutoCall autoCall;

    Verdict askAuto(Gate gate, Breaker on) {
        AutoBreaker auto = on.auto;
        if (auto == null) {
            return Verdict.ADMIT;
        }
        return autoCall().ask(auto, gate.callersPool, gate.observing ? 0 : gate.longestDelayNanos, on.scheduler);
    }

    boolean isDelayed() {
        return autoCall != null && autoCall.isWaiting();
    }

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

    /** How long until auto is to be asked again, or else until the reserved token may be used. */
    long turnNanos(Breaker on) {
        return isDelayed() ? autoCall().nanosUntilItAsksAgain(on.scheduler.nanos()) : turnNanos;
    }

    /** Returns the clock's reading, if the call is timed. */
    long begin(Breaker on, boolean timed, int callsInFlight) {
        holdsToken = false;
        AutoBreaker auto = on.auto;
        // A call that only observe mode let through would not have run, so auto must not learn from it.
        if (auto != null && !onlyObserved) {
            autoCall().begin(auto);
        }
        if (timed) {
            start = on.scheduler.nanos();
            on.measured().started(callsInFlight);
            measured = true;
        }
        return start;
    }

    /** A stream has given its first item. It may then run for hours, and be none the less healthy. */
    void responded() {
        if (autoCall != null) {
            autoCall.end(Ending.SUCCEEDED);
        }
    }

    /** The call did not happen after all, so it is not measured, and its token goes back with its slot. */
    void withdraw(Breaker on) {
        measured = false;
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

    void giveBack(Breaker on, Ending ending) {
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
        if (measured) {
            measured = false;
            on.measured().ended(on.scheduler.nanos() - start, ending == Ending.FAILED, ending == Ending.SUCCEEDED);
        }
        if (autoCall != null) {
            autoCall.end(ending);
        }
    }

    private AutoCall autoCall() {
        if (autoCall == null) {
            autoCall = new AutoCall();
        }
        return autoCall;
    }

    private void leaveQueue(Breaker on) {
        if (waiter != null) {
            on.bulkhead.dequeue(waiter);
            waiter = null;
        }
    }
}
