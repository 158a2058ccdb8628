package dev.retrofuse;

import dev.retrofuse.internal.Reading;

/**
 * A breaker's state and totals as they were when asked for. Every counted call is in exactly one total. The
 * totals only grow: {@link CircuitBreaker#reset} keeps them.
 */
public final class BreakerSnapshot {
    private final Reading reading;

    BreakerSnapshot(Reading reading) {
        this.reading = reading;
    }

    public CircuitState state() {
        return reading.state;
    }

    /** Failures since the last success. An open breaker keeps the count that opened it, plus its failed probes. */
    public int consecutiveFailures() {
        return reading.consecutiveFailures;
    }

    /** Calls that the dependency handled, including those that threw an exception which is not recorded. */
    public long successfulCalls() {
        return reading.successful;
    }

    /** Calls that count against the dependency, even where a fallback then answered. */
    public long failedCalls() {
        return reading.failed;
    }

    /**
     * Calls that say nothing about the dependency: interrupted, cancelled, or ended by an {@link Error}, a nested
     * breaker's rejection or one of the rule's {@code ignore-exceptions}.
     */
    public long ignoredCalls() {
        return reading.ignored;
    }

    /** Calls that were refused, and those that would have been but ran because their rule only observes. */
    public long rejectedCalls() {
        return reading.rejected;
    }

    @Override
    public String toString() {
        return reading.toString();
    }
}
