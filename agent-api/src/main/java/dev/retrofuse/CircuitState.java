package dev.retrofuse;

/** What a breaker does with the next call. {@link CircuitBreaker} shows how it moves between these. */
public enum CircuitState {
    /** Calls run, and their failures are counted. */
    CLOSED,
    /** Calls are rejected at once. */
    OPEN,
    /** One call at a time runs, as a probe of the dependency; the rest are rejected. */
    HALF_OPEN
}
