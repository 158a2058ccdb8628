package dev.retrofuse.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a {@code CircuitBreaker} stands on: a state machine of its own, or one of the agent's. */
public interface Circuit {
    String name();

    Reading read();

    /** A permit that the caller must settle, or null if the call is rejected, which is then already counted. */
    @Nullable
    Permit admit();

    Duration retryAfter();

    void forceOpen();

    void forceClosed();

    void reset();
}
