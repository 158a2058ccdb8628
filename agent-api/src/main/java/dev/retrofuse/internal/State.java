package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One stay of a {@link StateMachine} in one state. As a permit it only counts; states that judge extend that. */
abstract class State implements Permit {
    final StateMachine machine;
    final Totals totals;

    /** One of the totals, kept at hand: each load on the way to it is a tenth of a healthy call. */
    private final LongAdder successful;

    State(StateMachine machine) {
        this.machine = machine;
        this.totals = machine.totals;
        this.successful = totals.successful;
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
        successful.increment();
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
