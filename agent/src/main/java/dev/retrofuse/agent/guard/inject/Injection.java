package dev.retrofuse.agent.guard.inject;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rehearses an outage: makes a share of the attempts slow, or fail, or both. */
public final class Injection implements Policy<Attempt> {
    private final double percent;
    private final long delayNanos;
    private final @Nullable Supplier<Throwable> exception;

    public Injection(double percent, Duration delay, @Nullable Supplier<Throwable> exception) {
        this.percent = percent;
        this.delayNanos = delay.toNanos();
        this.exception = exception;
    }

    @Override
    public Stage<Attempt> stage() {
        return Stage.BODY;
    }

    @Override
    public boolean allowsAssembly(Call call) {
        return false;
    }

    @Override
    public Pending<Outcome> apply(Attempt attempt, Step<Attempt> next) {
        if (ThreadLocalRandom.current().nextDouble(100) >= percent) {
            return next.run(attempt);
        }
        return attempt.pause(delayNanos).then(wakeup -> {
            if (wakeup == Wakeup.CANCELLED) {
                return Outcome.CALLER_GAVE_UP;
            }
            return exception == null ? next.run(attempt) : attempt.threw(exception.get());
        });
    }
}
