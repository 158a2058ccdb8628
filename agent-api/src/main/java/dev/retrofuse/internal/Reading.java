package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;

/** A breaker's state and totals at one moment. */
public final class Reading {
    public final CircuitState state;
    public final int consecutiveFailures;
    public final long successful;
    public final long failed;
    public final long ignored;
    public final long rejected;

    public Reading(
            CircuitState state, int consecutiveFailures, long successful, long failed, long ignored, long rejected) {
        this.state = state;
        this.consecutiveFailures = consecutiveFailures;
        this.successful = successful;
        this.failed = failed;
        this.ignored = ignored;
        this.rejected = rejected;
    }

    @Override
    public String toString() {
        return state + " (" + totals() + ")";
    }

    String totals() {
        return successful + " succeeded, " + failed + " failed, " + ignored + " ignored, " + rejected + " rejected";
    }
}
