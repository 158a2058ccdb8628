package dev.retrofuse.agent.guard;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a failed call again, after a delay that doubles. Each attempt gets its own permit and is counted. */
public final class Retry {
    private final int attempts;
    private final long delayNanos;
    private final long maxDelayNanos;
    private final @Nullable Double budgetPercent;
    private final Predicate<Call> repeatable;

    public Retry(int attempts, Duration delay, Duration maxDelay, @Nullable Double budgetPercent) {
        this(attempts, delay, maxDelay, budgetPercent, call -> true);
    }

    /** @param repeatable whether a call's arguments are still fit for another attempt */
    public Retry(
            int attempts,
            Duration delay,
            Duration maxDelay,
            @Nullable Double budgetPercent,
            Predicate<Call> repeatable) {
        this.repeatable = repeatable;
        this.attempts = attempts;
        this.delayNanos = delay.toNanos();
        this.maxDelayNanos = maxDelay.toNanos();
        this.budgetPercent = budgetPercent;
    }

    Step<Call> around(Step<Call> attempt) {
        return call -> {
            if (budgetPercent != null) {
                call.rule.retryBudget.earn(budgetPercent, attempts - 1);
            }
            AtomicInteger made = new AtomicInteger();
            return Pending.repeat(
                    () -> attempt.run(call).then(outcome -> after(made.incrementAndGet(), call, outcome)));
        };
    }

    /** The wait after this many attempts: doubled each time, capped, and with up to a quarter taken off at random. */
    long delayAfter(int made) {
        double capped = Math.min(Math.scalb((double) delayNanos, made - 1), (double) maxDelayNanos);
        return (long) (capped * (1 - ThreadLocalRandom.current().nextDouble(0.25)));
    }

    private Pending after(int made, Call call, Outcome outcome) {
        if (outcome.kind == Outcome.Kind.REJECTED && call.lastRun != null) {
            return call.lastRun;
        }
        if (outcome.kind != Outcome.Kind.FAILURE || made >= attempts || !mayRetry(call)) {
            return outcome;
        }
        return call.pause(delayAfter(made))
                .then(waited -> waited == Outcome.TIME_UP ? Outcome.AGAIN : outcome.countedAs(Outcome.Kind.CANCELLED));
    }

    private boolean mayRetry(Call call) {
        return call.straggler == null
                && !call.isPastRecovery()
                && call.guard.breaker.forKey(call.key).machine.state() != CircuitState.OPEN
                && repeatable.test(call)
                && (budgetPercent == null || call.rule.retryBudget.trySpend());
    }
}
