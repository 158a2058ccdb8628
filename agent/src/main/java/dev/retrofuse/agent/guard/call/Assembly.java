package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Decision;
import dev.retrofuse.agent.guard.breaker.Gate;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The run of a body that returns a publisher, when and where the app called it. Its subscriptions are the calls that
 * count. The body still holds a permit and a deadline while it runs, because it may throw or block.
 */
public final class Assembly {
    /** The publisher, or null, or what the body threw. */
    public final Outcome outcome;

    /** Its breaker has heard of it already, so the first subscription must not count it again. */
    private final AtomicBoolean counted;

    private Assembly(Outcome outcome, boolean counted) {
        this.outcome = outcome;
        this.counted = new AtomicBoolean(counted);
    }

    /** Null if the call might be refused or not needed, so that the body has to wait for a subscription. */
    public static @Nullable Assembly of(Call call, Pipeline pipeline) {
        if (!pipeline.allowsAssembly(call)) {
            return null;
        }
        Gate gate = call.method.gate;
        Attempt attempt = Attempt.ofBody(call);
        attempt.followsResult = false;
        boolean admitted = attempt.admit(gate, AdmissionMode.IF_FREE) == Decision.ADMITTED;
        if (!admitted && !gate.observing) {
            return null;
        }
        Outcome ran = requireNonNull((admitted ? pipeline.attemptSteps.run(attempt) : attempt.invokeBody()).now());
        if (ran.isValue() && ran.value() != null) {
            boolean tooSlow = attempt.admission().withdraw();
            attempt.release();
            return new Assembly(ran, tooSlow);
        }
        if (!admitted) {
            attempt.admit(gate, AdmissionMode.NORMAL);
        }
        attempt.settle(ran);
        attempt.release();
        return new Assembly(ran, true);
    }

    /** Has a subscription's first attempt use this run. A failure serves only one, and the next runs the body again. */
    public void prepare(Call subscription) {
        boolean isCounted = counted.getAndSet(false);
        if (outcome.isValue()) {
            subscription.assembled = outcome.value();
            subscription.admitNextAttempt(isCounted ? AdmissionMode.UNCOUNTED : AdmissionMode.NORMAL);
        } else if (isCounted) {
            subscription.history.note(outcome, true);
            subscription.resumeWith(outcome);
        }
    }
}
