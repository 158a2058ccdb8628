package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import java.util.concurrent.atomic.AtomicInteger;

/** An auto breaker that is open or half-open. It only counts: the agent refuses its calls, and moves it on. */
final class Steered extends State {
    private final CircuitState kind;
    private final AtomicInteger streak;

    Steered(StateMachine machine, CircuitState kind, int consecutiveFailures) {
        super(machine);
        this.kind = kind;
        this.streak = new AtomicInteger(consecutiveFailures);
    }

    @Override
    CircuitState kind() {
        return kind;
    }

    @Override
    int consecutiveFailures() {
        return streak.get();
    }

    @Override
    Permit tryAcquire() {
        return this;
    }

    @Override
    public void succeeded() {
        streak.set(0);
        super.succeeded();
    }

    @Override
    public void failed(Failure failure) {
        streak.incrementAndGet();
        super.failed(failure);
    }
}
