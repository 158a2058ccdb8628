package dev.retrofuse.agent.guard;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rehearses an outage: makes a share of the attempts slow, or fail, or both. */
public final class Injection {
    private final double percent;
    private final long delayNanos;
    private final @Nullable Supplier<Throwable> exception;

    public Injection(double percent, Duration delay, @Nullable Supplier<Throwable> exception) {
        this.percent = percent;
        this.delayNanos = delay.toNanos();
        this.exception = exception;
    }

    Step<Attempt> around(Step<Attempt> body) {
        return attempt -> {
            if (ThreadLocalRandom.current().nextDouble(100) >= percent) {
                return body.run(attempt);
            }
            return delay(attempt).then(waited -> {
                if (waited != Outcome.TIME_UP) {
                    return waited;
                }
                return exception == null ? body.run(attempt) : attempt.threw(exception.get());
            });
        };
    }

    private Pending delay(Attempt attempt) {
        if (delayNanos == 0) {
            return Outcome.TIME_UP;
        }
        Promise wait = new Promise();
        Pending waited = attempt.call.await(wait, delayNanos);
        if (!attempt.call.blocks()) {
            // A timeout cancels the attempt rather than the call, and must end this wait as it would end the body.
            attempt.cancellation().onCancel(() -> wait.complete(Outcome.GAVE_UP));
            attempt.call.cancellation().onCancel(attempt.cancellation()::cancel);
        }
        return waited;
    }
}
