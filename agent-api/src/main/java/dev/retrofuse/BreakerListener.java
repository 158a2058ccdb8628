package dev.retrofuse;

/** Hears each change of state in the agent's breakers. See {@link BreakerRegistry#addListener}. */
@FunctionalInterface
public interface BreakerListener {
    /**
     * Called after the breaker has moved.
     *
     * @param breakerName the breaker, with its key if it has one
     * @param cause why it moved, in words meant for people
     */
    void onTransition(String breakerName, CircuitState from, CircuitState to, String cause);
}
