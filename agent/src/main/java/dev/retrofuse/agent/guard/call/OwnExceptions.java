package dev.retrofuse.agent.guard.call;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Builds Retrofuse's exceptions as the classes that the app sees, wrapped as {@code reject-with} asks. */
public interface OwnExceptions {
    Throwable circuitOpen(String breaker, Duration retryAfter);

    Throwable rejected(String message);

    Throwable timedOut(String message, @Nullable Throwable cause);

    /** For a caller that is interrupted while the agent makes it wait. */
    Throwable interrupted();

    /** The same for one call, since some libraries' exceptions describe the request that failed. */
    default OwnExceptions forCall(@Nullable Object[] arguments) {
        return this;
    }
}
