package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.internal.Failure;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a run, an attempt or a whole call ended: a value or an exception, and what that counts as. */
public final class Outcome extends Pending<Outcome> {
    /** The rows of the table in {@code docs/how-calls-are-judged.md}. */
    public enum Kind {
        SUCCESS,
        FAILURE,
        /** An {@code Error}, or in {@code ignore-exceptions}. */
        IGNORED,
        /** Interrupted, cancelled, or decided by an interceptor: counted as ignored, and meant for this caller alone. */
        CANCELLED,
        /** The same, because the app refused this caller access. */
        DENIED,
        NESTED_REJECTION,
        REJECTED
    }

    /** The caller stopped waiting: its thread was interrupted, or it cancelled. */
    public static final Outcome CALLER_GAVE_UP = deferred(Kind.CANCELLED, OwnExceptions::interrupted);

    public final Kind kind;

    // The rest is set as the outcome is built, and never after a policy has seen it.
    private @Nullable Object value;
    private @Nullable Throwable thrown;
    private @Nullable Function<OwnExceptions, Throwable> ownException;
    private @Nullable String whyBad;
    private @Nullable Consumer<Object> discardHook;
    private boolean computed;
    private boolean synchronous;

    private Outcome(Kind kind) {
        this.kind = kind;
    }

    /** A constant, a remembered result, or any other value that caches must not keep. */
    public static Outcome of(Kind kind, @Nullable Object value) {
        Outcome outcome = new Outcome(kind);
        outcome.value = value;
        return outcome;
    }

    public static Outcome threw(Kind kind, Throwable thrown) {
        Outcome outcome = new Outcome(kind);
        outcome.thrown = thrown;
        return outcome;
    }

    /** One of our own exceptions, built only if somebody reads it: a stack trace costs more than a whole call. */
    public static Outcome deferred(Kind kind, Function<OwnExceptions, Throwable> exception) {
        Outcome outcome = new Outcome(kind);
        outcome.ownException = exception;
        return outcome;
    }

    /** What the body or a fallback method gave, which caches may keep unless it matched {@code record-results}. */
    static Outcome returned(Kind kind, @Nullable Object value, @Nullable String whyBad) {
        Outcome outcome = of(kind, value);
        outcome.whyBad = whyBad;
        outcome.computed = whyBad == null;
        return outcome;
    }

    public Outcome countedAs(Kind other) {
        Outcome copy = new Outcome(other);
        copy.value = value;
        copy.thrown = thrown;
        copy.ownException = ownException;
        copy.whyBad = whyBad;
        copy.discardHook = discardHook;
        copy.computed = computed;
        copy.synchronous = synchronous;
        return copy;
    }

    public boolean isValue() {
        return thrown == null && ownException == null;
    }

    public @Nullable Object value() {
        return value;
    }

    /** What the app's code threw, without a future's wrapper; null for a value or a rejection. */
    public @Nullable Throwable thrown() {
        return thrown == null ? null : OutcomeClassifier.unwrap(thrown);
    }

    /** Whether an async method threw, or returned null, rather than giving an async value. */
    public boolean isSynchronous() {
        return synchronous;
    }

    public boolean callsForFallback() {
        return kind == Kind.FAILURE || kind == Kind.REJECTED || kind == Kind.NESTED_REJECTION;
    }

    /** Whether another caller, who asked for the same thing at the same time, can be given it too. */
    public boolean canBeShared() {
        return kind != Kind.CANCELLED && kind != Kind.DENIED && Results.canBeShared(value);
    }

    public boolean canBeCached() {
        return computed && Results.canBeShared(value);
    }

    /** Closes a result that no caller will get. */
    public void discard() {
        if (value != null && discardHook != null) {
            discardHook.accept(value);
        }
        Results.close(value);
    }

    @Override
    public Outcome now() {
        return this;
    }

    Outcome asSynchronous() {
        synchronous = true;
        return this;
    }

    Outcome whenDiscarded(@Nullable Consumer<Object> hook) {
        discardHook = hook;
        return this;
    }

    /** What the caller gets instead of a value. */
    Throwable exception(OwnExceptions own) {
        return thrown != null ? thrown : requireNonNull(ownException).apply(own);
    }

    /** What a fallback is told went wrong. */
    Throwable cause(OwnExceptions own) {
        return isValue() ? new IllegalStateException(whyBad) : OutcomeClassifier.unwrap(exception(own));
    }

    Failure asFailure(String rule) {
        return thrown != null
                ? Failure.of(rule, OutcomeClassifier.unwrap(thrown))
                : Failure.of(rule, String.valueOf(whyBad));
    }
}
