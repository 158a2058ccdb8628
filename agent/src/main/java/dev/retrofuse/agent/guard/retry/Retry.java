package dev.retrofuse.agent.guard.retry;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import dev.retrofuse.agent.status.CallEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs a failed call again, after a delay that doubles. Each attempt gets its own permit and is counted. */
public final class Retry implements Policy<Call> {
    private final int attempts;
    private final long delayNanos;
    private final long maxDelayNanos;
    private final @Nullable RetryBudget budget;
    private final @Nullable RepeatableArguments arguments;

    /** @param arguments null if the method has none that an attempt could use up */
    public Retry(
            int attempts,
            Duration delay,
            Duration maxDelay,
            @Nullable RetryBudget budget,
            @Nullable RepeatableArguments arguments) {
        this.attempts = attempts;
        this.delayNanos = delay.toNanos();
        this.maxDelayNanos = maxDelay.toNanos();
        this.budget = budget;
        this.arguments = arguments;
    }

    @Override
    public Stage<Call> stage() {
        return Stage.SEQUENCE;
    }

    @Override
    public boolean allowsInline() {
        return budget == null && arguments == null;
    }

    @Override
    public boolean allowsAssembly(Call call) {
        noteArguments(call);
        return true;
    }

    @Override
    public Pending<Outcome> apply(Call call, Step<Call> next) {
        if (budget != null) {
            budget.earn(attempts - 1);
        }
        noteArguments(call);
        return next.run(call).then(first -> first.kind == Outcome.Kind.FAILURE ? retry(call, next, first) : first);
    }

    private void noteArguments(Call call) {
        if (arguments != null) {
            arguments.beforeFirstAttempt(call);
        }
    }

    private Pending<Outcome> retry(Call call, Step<Call> next, Outcome first) {
        AtomicInteger made = new AtomicInteger();
        return Pending.repeat(() -> {
            int number = made.incrementAndGet();
            return (number == 1 ? first : next.run(call)).then(outcome -> endOrWait(call, number, outcome));
        });
    }

    /** Empty once it is time for the next attempt. */
    private Pending<Optional<Outcome>> endOrWait(Call call, int made, Outcome outcome) {
        Outcome lastRun = call.history.lastRun();
        if (outcome.kind == Outcome.Kind.REJECTED && lastRun != null) {
            return Pending.of(Optional.of(lastRun));
        }
        if (outcome.kind != Outcome.Kind.FAILURE || made >= attempts || !mayRetry(call)) {
            return Pending.of(Optional.of(outcome));
        }
        return call.pause(delayAfter(made)).then(wakeup -> {
            if (wakeup == Wakeup.CANCELLED) {
                return Pending.of(Optional.of(outcome.countedAs(Outcome.Kind.CANCELLED)));
            }
            call.report(CallEvent.Kind.RETRIED, made + 1);
            return Pending.of(Optional.empty());
        });
    }

    /** The wait after this many attempts: doubled each time, capped, and with up to a quarter taken off at random. */
    private long delayAfter(int made) {
        double capped = Math.min(Math.scalb((double) delayNanos, made - 1), (double) maxDelayNanos);
        return (long) (capped * (1 - ThreadLocalRandom.current().nextDouble(0.25)));
    }

    private boolean mayRetry(Call call) {
        return call.history.abandonedRun() == null
                && !call.isPastRecovery()
                && call.method.gate.breakerFor(call.key).state() != CircuitState.OPEN
                && (arguments == null || arguments.areUnused(call))
                && (budget == null || budget.trySpend());
    }
}
