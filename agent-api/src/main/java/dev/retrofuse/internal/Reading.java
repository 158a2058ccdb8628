package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;

/** A breaker's state and totals at one moment. */
public final class Reading {
    public final CircuitState state;
    public final int consecutiveFailures;
    public final long successful;
    public final long failed;
    public final long ignored;

    /** With those that were only observed. */
    public final long rejected;

    private final long[] rejections;

    /** @param rejections as {@link Totals} has them; another copy of the API is told only their sum */
    Reading(
            CircuitState state,
            int consecutiveFailures,
            long successful,
            long failed,
            long ignored,
            long... rejections) {
        this.state = state;
        this.consecutiveFailures = consecutiveFailures;
        this.successful = successful;
        this.failed = failed;
        this.ignored = ignored;
        this.rejections = rejections;
        long sum = 0;
        for (long calls : rejections) {
            sum += calls;
        }
        this.rejected = sum;
    }

    /** The calls that really were refused for this reason. */
    public long rejectedFor(Refusal reason) {
        return rejections[Totals.indexOf(reason)];
    }

    /** The calls that ran only because their rule was observing. */
    public long wouldReject() {
        return rejections[Totals.ONLY_OBSERVED];
    }

    @Override
    public String toString() {
        return state + " (" + totals() + ")";
    }

    String totals() {
        return successful + " succeeded, " + failed + " failed, " + ignored + " ignored, " + rejected + " rejected";
    }
}
