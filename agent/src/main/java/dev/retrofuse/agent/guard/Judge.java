package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.internal.Causes;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The outcome table: what a run's value or exception counts as. The first row that fits decides. */
public final class Judge {
    private final @Nullable ExceptionTest recorded;
    private final @Nullable ExceptionTest ignored;
    private final @Nullable ResultTest badResults;

    /** A null test means the rule does not set it: then every exception is recorded, none ignored and no result bad. */
    public Judge(@Nullable ExceptionTest recorded, @Nullable ExceptionTest ignored, @Nullable ResultTest badResults) {
        this.recorded = recorded;
        this.ignored = ignored;
        this.badResults = badResults;
    }

    /** The exception that a dependent stage has wrapped, so that it is judged as if it had been thrown. */
    static Throwable unwrap(Throwable thrown) {
        Throwable inner = Causes.find(thrown, cause -> !(cause instanceof CompletionException));
        return inner == null ? thrown : inner;
    }

    boolean readsResults() {
        return badResults != null;
    }

    Outcome returned(Attempt attempt, @Nullable Object value) {
        String bad = attempt.primary && badResults != null ? badResults.whyBad(attempt.call, value) : null;
        if (isInterrupted(attempt)) {
            return bad == null ? Outcome.computed(Kind.CANCELLED, value) : Outcome.standIn(Kind.CANCELLED, value);
        }
        return bad == null ? Outcome.computed(Kind.SUCCESS, value) : Outcome.badResult(value, bad);
    }

    Outcome threw(Attempt attempt, Throwable thrown) {
        return Outcome.threw(kindOf(attempt, thrown), thrown);
    }

    private Kind kindOf(Attempt attempt, Throwable thrown) {
        if (isInterrupted(attempt) || Causes.isInterruption(thrown)) {
            return Kind.CANCELLED;
        }
        if (Denials.isDenial(thrown)) {
            Interception interception = attempt.call.interception;
            if (attempt.primary && (interception == null || interception.beanThrew())) {
                attempt.call.guard.noteDenialInBody(thrown);
            }
            return Kind.CANCELLED;
        }
        if (unwrap(thrown) instanceof Error || (ignored != null && ignored.matches(attempt.call, thrown))) {
            return Kind.IGNORED;
        }
        if (Causes.isRejection(thrown) && !attempt.call.merelyCites(thrown)) {
            return Kind.NESTED_REJECTION;
        }
        return !attempt.primary || recorded == null || recorded.matches(attempt.call, thrown)
                ? Kind.FAILURE
                : Kind.SUCCESS;
    }

    /** The thread that completes an async value is not the caller's, so its flag says nothing about the call. */
    private static boolean isInterrupted(Attempt attempt) {
        return attempt.call.blocks() && Thread.currentThread().isInterrupted();
    }

    /** Looks down the cause chain. */
    public interface ExceptionTest {
        boolean matches(Call call, Throwable thrown);
    }

    /** Says what is wrong with a result, or null if nothing is. */
    public interface ResultTest {
        @Nullable
        String whyBad(Call call, @Nullable Object result);
    }
}
