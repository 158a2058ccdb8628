package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.Outcome.Kind;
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

    /** Null if the call would not be admitted at once, so that the body has to wait for a subscription. */
    static @Nullable Assembly of(Call call, @Nullable Timeout timeout) {
        Attempt attempt = new Attempt(call, true);
        boolean admitted = attempt.admitIfFree(call.guard.breaker);
        if (!admitted && !call.isObserved()) {
            return null;
        }
        Step<Attempt> run = Assembly::runBody;
        if (admitted && timeout != null) {
            run = timeout.around(run, call.isObserved());
        }
        Outcome ran = requireNonNull(run.run(attempt).now());
        if (ran.isValue() && ran.value() != null) {
            boolean tooSlow = admitted && attempt.ticket().hasFailed();
            if (admitted) {
                attempt.ticket().release();
            }
            return new Assembly(ran, tooSlow);
        }
        if (!admitted) {
            attempt.admit(call.guard.breaker);
        }
        return new Assembly(attempt.settle(ran), true);
    }

    /** A subscription's first attempt. Null if the body has to run again. */
    @Nullable
    Pending firstAttempt(Call call, Step<Call> attempt) {
        boolean isCounted = counted.getAndSet(false);
        if (!outcome.isValue()) {
            if (isCounted) {
                call.lastRun = outcome;
                call.noteError(outcome);
            }
            return isCounted ? outcome : null;
        }
        call.assembled = outcome.value();
        return isCounted ? call.guard.runUnguarded(call) : attempt.run(call);
    }

    private static Outcome runBody(Attempt attempt) {
        Call call = attempt.call;
        try {
            return Outcome.standIn(Kind.SUCCESS, call.invoke(attempt, call.body, call.guard.method));
        } catch (Throwable thrown) {
            return attempt.threw(thrown);
        }
    }
}
