package dev.retrofuse;

import dev.retrofuse.internal.Durations;
import java.time.Duration;

/** The call did not run, because its breaker is open or is waiting for a probe to end. */
public final class CircuitOpenException extends CallRejectedException {
    private static final long serialVersionUID = 1L;

    private final String breakerName;
    private final Duration retryAfter;

    public CircuitOpenException(String breakerName, Duration retryAfter) {
        super("breaker \"" + breakerName + "\" is open; retry after " + Durations.format(retryAfter));
        this.breakerName = breakerName;
        this.retryAfter = retryAfter;
    }

    /** The breaker that refused, with its key if it has one: {@code pricing[eu.example.com]}. */
    public String breakerName() {
        return breakerName;
    }

    /**
     * How long until the breaker lets a probe through; a fair value for a {@code Retry-After} header. It is zero while
     * a probe is running, and the whole reset timeout while the breaker is forced open.
     */
    public Duration retryAfter() {
        return retryAfter;
    }
}
