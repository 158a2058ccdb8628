package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Refusal;
import dev.retrofuse.internal.Transition;

/** What is remembered of one breaker beyond its state and totals, so that an outage can be explained. */
public final class BreakerHistory {
    public final Traffic traffic = new Traffic();

    volatile Refusal lastRefusal = Refusal.OPEN;

    /** In epoch milliseconds. */
    volatile long lastRefusedAt;

    private volatile TransitionLog transitions = TransitionLog.EMPTY;

    public TransitionLog transitions() {
        return transitions;
    }

    public synchronized void noteTransition(Transition transition, boolean observed) {
        transitions = transitions.with(transition, observed);
    }

    /** @param timed only a fallback's breaker needs the time, which costs a reading of the clock */
    public void noteRefusal(Refusal reason, boolean timed) {
        if (lastRefusal != reason) {
            lastRefusal = reason;
        }
        if (timed) {
            lastRefusedAt = System.currentTimeMillis();
        }
    }
}
