package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.call.Outcome.Kind;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The outcome table: what a run's value or exception counts as. The first row that fits decides. */
public final class OutcomeClassifier {
    /** The linker clears it where it can, which spares a healthy call the array of its arguments. */
    public boolean resultTestReadsArguments = true;

    private final @Nullable ExceptionTest recorded;
    private final @Nullable ExceptionTest ignored;
    private final @Nullable ResultTest badResults;

    /** A null test means the rule does not set it: then every exception is recorded, none ignored and no result bad. */
    public OutcomeClassifier(
            @Nullable ExceptionTest recorded, @Nullable ExceptionTest ignored, @Nullable ResultTest badResults) {
        this.recorded = recorded;
        this.ignored = ignored;
        this.badResults = badResults;
    }

    /** The exception that a dependent stage has wrapped, so that it is judged as if it had been thrown. */
    static Throwable unwrap(Throwable thrown) {
        Throwable inner = Causes.find(thrown, cause -> !(cause instanceof CompletionException));
        return inner == null ? thrown : inner;
    }

    static boolean isSuccess(@Nullable String whyBad, boolean blocking) {
        return whyBad == null && !isInterrupted(blocking);
    }

    static Outcome ofValue(@Nullable Object value, @Nullable String whyBad, boolean blocking) {
        Kind kind =
                isSuccess(whyBad, blocking) ? Kind.SUCCESS : isInterrupted(blocking) ? Kind.CANCELLED : Kind.FAILURE;
        return Outcome.returned(kind, value, whyBad);
    }

    boolean readsResults() {
        return badResults != null;
    }

    /**
     * Null unless the body's result matches {@code record-results}. The result's getters run as the app's code and as part
     * of the attempt, since a response may do its real work only when it is asked for its status.
     */
    @Nullable
    String whyBad(CallScope attempt, @Nullable Object self, @Nullable Object[] arguments, @Nullable Object result) {
        Frame frame = null;
        try {
            frame = badResults == null ? null : Frame.enterApp(attempt, null);
            return whyBad(self, arguments, result);
        } catch (RuntimeException | Error fault) {
            Log.fault("matching record-results", fault);
            return null;
        } finally {
            if (frame != null) {
                frame.running = false;
            }
        }
    }

    /** The same on a thread that is still inside the attempt. */
    @Nullable
    String whyBad(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object result) {
        try {
            return badResults == null ? null : badResults.whyBad(self, arguments, result);
        } catch (RuntimeException | Error fault) {
            Log.fault("matching record-results", fault);
            return null;
        }
    }

    Kind kindOf(Attempt attempt, Throwable thrown) {
        Call call = attempt.call;
        if (AccessDenials.isDenial(thrown)) {
            return Kind.DENIED;
        }
        if (isInterrupted(call.isBlocking()) || Causes.isInterruption(thrown)) {
            return Kind.CANCELLED;
        }
        if (unwrap(thrown) instanceof Error || matches(ignored, call, thrown, false)) {
            return Kind.IGNORED;
        }
        if (Causes.isRejection(thrown) && !attempt.merelyCitesItsCause(thrown)) {
            return Kind.NESTED_REJECTION;
        }
        return !attempt.isOfBody() || matches(recorded, call, thrown, true) ? Kind.FAILURE : Kind.SUCCESS;
    }

    private static boolean matches(@Nullable ExceptionTest test, Call call, Throwable thrown, boolean ifUnset) {
        try {
            return test == null ? ifUnset : test.matches(call.self, call.arguments, thrown);
        } catch (RuntimeException | Error fault) {
            Log.fault("matching an exception", fault);
            return ifUnset;
        }
    }

    /** The thread that completes an async value is not the caller's, so its flag says nothing about the call. */
    private static boolean isInterrupted(boolean blocking) {
        return blocking && Thread.currentThread().isInterrupted();
    }

    /** Looks down the cause chain. */
    public interface ExceptionTest {
        boolean matches(@Nullable Object self, @Nullable Object[] arguments, Throwable thrown);
    }

    /** Says what is wrong with a result, or null if nothing is. */
    public interface ResultTest {
        @Nullable
        String whyBad(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object result);
    }
}
