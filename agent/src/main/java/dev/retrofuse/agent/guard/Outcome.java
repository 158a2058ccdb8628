package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.internal.Failure;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a run, an attempt or a whole call ended: a value or an exception, and what that counts as. */
public final class Outcome extends Pending {
    /** The rows of the table in {@code docs/how-calls-are-judged.md}. */
    enum Kind {
        SUCCESS,
        FAILURE,
        /** An {@code Error}, or in {@code ignore-exceptions}. */
        IGNORED,
        /** Interrupted, cancelled or denied: counted as ignored, and meaningless to any caller but this one. */
        CANCELLED,
        NESTED_REJECTION,
        REJECTED,
        /** No ending, but a word from one step to another. */
        SIGNAL
    }

    static final Outcome GO_AHEAD = new Outcome(Kind.SIGNAL);
    static final Outcome AGAIN = new Outcome(Kind.SIGNAL);
    static final Outcome TIME_UP = new Outcome(Kind.SIGNAL);
    static final Outcome SKIPPED = new Outcome(Kind.SIGNAL);

    /** The caller stopped waiting: its thread was interrupted, or it cancelled. */
    public static final Outcome GAVE_UP = deferred(Kind.CANCELLED, OwnExceptions::interrupted);

    final Kind kind;

    // The rest is set as the outcome is built, and never after another step has seen it.
    private @Nullable Object value;
    private @Nullable Throwable thrown;
    private @Nullable Function<OwnExceptions, Throwable> ownException;
    private @Nullable String failure;
    private @Nullable Consumer<Object> discardHook;
    private boolean fresh;
    private boolean bare;

    private Outcome(Kind kind) {
        this.kind = kind;
    }

    /** What the body or a fallback method gave, which caches may keep. */
    static Outcome computed(Kind kind, @Nullable Object value) {
        Outcome outcome = standIn(kind, value);
        outcome.fresh = true;
        return outcome;
    }

    /** A constant, a remembered result, or any other value that caches must not keep. */
    static Outcome standIn(Kind kind, @Nullable Object value) {
        Outcome outcome = new Outcome(kind);
        outcome.value = value;
        return outcome;
    }

    static Outcome badResult(@Nullable Object value, String why) {
        Outcome outcome = standIn(Kind.FAILURE, value);
        outcome.failure = why;
        return outcome;
    }

    static Outcome threw(Kind kind, Throwable thrown) {
        Outcome outcome = new Outcome(kind);
        outcome.thrown = thrown;
        return outcome;
    }

    /** One of our own exceptions, built only if somebody reads it: a stack trace costs more than a whole call. */
    static Outcome deferred(Kind kind, Function<OwnExceptions, Throwable> exception) {
        Outcome outcome = new Outcome(kind);
        outcome.ownException = exception;
        return outcome;
    }

    /** An async method threw, or returned null, rather than giving an async value. */
    Outcome asBare() {
        Outcome copy = countedAs(kind);
        copy.bare = true;
        copy.fresh = false;
        return copy;
    }

    Outcome countedAs(Kind other) {
        Outcome copy = new Outcome(other);
        copy.value = value;
        copy.thrown = thrown;
        copy.ownException = ownException;
        copy.failure = failure;
        copy.discardHook = discardHook;
        copy.fresh = fresh;
        copy.bare = bare;
        return copy;
    }

    public boolean isValue() {
        return thrown == null && ownException == null;
    }

    public @Nullable Object value() {
        return value;
    }

    /** What the caller gets instead of a value. */
    Throwable exception(OwnExceptions own) {
        return thrown != null ? thrown : requireNonNull(ownException).apply(own);
    }

    /** What a fallback is told went wrong. */
    Throwable cause(OwnExceptions own) {
        return isValue() ? new IllegalStateException(failure) : Judge.unwrap(exception(own));
    }

    /** What the app's code threw, without a future's wrapper; null for a value or a refusal. */
    @Nullable
    Throwable thrown() {
        return thrown == null ? null : Judge.unwrap(thrown);
    }

    Failure asFailure(Rule rule) {
        return thrown != null
                ? Failure.of(rule.name(), Judge.unwrap(thrown))
                : Failure.of(rule.name(), String.valueOf(failure));
    }

    boolean callsForFallback() {
        return kind == Kind.FAILURE || kind == Kind.REJECTED || kind == Kind.NESTED_REJECTION;
    }

    boolean isWorthKeeping() {
        return fresh && Results.canBeShared(value);
    }

    public boolean isBare() {
        return bare;
    }

    /** Closes a result that no caller will get. */
    public void discard() {
        if (value != null && discardHook != null) {
            discardHook.accept(value);
        }
        Results.close(value);
    }

    /** For a library that wants to hear of the values that nobody gets. */
    public Outcome whenDiscarded(Consumer<Object> hook) {
        discardHook = hook;
        return this;
    }

    @Override
    Outcome now() {
        return this;
    }

    @Override
    public void whenDone(Consumer<Outcome> action) {
        action.accept(this);
    }
}
