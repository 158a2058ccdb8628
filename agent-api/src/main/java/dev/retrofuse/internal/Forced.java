package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Held open or closed by hand. Calls are counted, and no outcome moves it. */
final class Forced extends State {
    private final CircuitState kind;

    Forced(StateMachine machine, CircuitState kind) {
        super(machine);
        this.kind = kind;
    }

    @Override
    CircuitState kind() {
        return kind;
    }

    @Override
    int consecutiveFailures() {
        return 0;
    }

    @Override
    @Nullable
    Permit tryAcquire() {
        return kind == CircuitState.CLOSED ? this : null;
    }

    @Override
    Duration retryAfter() {
        return kind == CircuitState.CLOSED ? Duration.ZERO : machine.settings().resetTimeout;
    }
}
