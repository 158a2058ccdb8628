package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One stay of a {@link StateMachine} in one state. As a permit it only counts; states that judge extend that. */
abstract class State implements Permit {
    final StateMachine machine;
    final Totals totals;

    State(StateMachine machine) {
        this.machine = machine;
        this.totals = machine.totals;
    }

    abstract CircuitState kind();

    abstract int consecutiveFailures();

    abstract @Nullable Permit tryAcquire();

    Duration retryAfter() {
        return Duration.ZERO;
    }

    /** Makes any transition that the passing of time has made due. */
    void refresh() {}

    void settingsChanged(Settings previous) {}

    @Override
    public void succeeded() {
        totals.successful.increment();
    }

    @Override
    public void failed(Failure failure) {
        totals.fail(failure);
    }

    @Override
    public void ignored() {
        totals.ignored.increment();
    }

    @Override
    public void release() {}
}
