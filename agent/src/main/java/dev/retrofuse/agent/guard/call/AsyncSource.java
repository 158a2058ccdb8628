package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.call.Outcome.Kind;
import dev.retrofuse.agent.guard.concurrent.Promise;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an adapter reports about the async value that an attempt's body or fallback returned. The first report of its end
 * decides. That is noted without allocating, since a source reports only once, even if the heap is full just then.
 */
public final class AsyncSource {
    private enum End {
        RUNNING,
        VALUE,
        ERROR,
        STREAM,
        CANCELLED
    }

    final Promise<Outcome> outcome = new Promise<>();

    private final Attempt attempt;
    private final Runnable classify = this::classify;

    /** Changes once, under this source's monitor, and after the three fields that follow. */
    private volatile End end = End.RUNNING;

    private @Nullable Object value;
    private @Nullable Throwable thrown;
    private @Nullable Consumer<Object> discardHook;

    AsyncSource(Attempt attempt) {
        this.attempt = attempt;
    }

    public void gave(@Nullable Object result, @Nullable Consumer<Object> onDiscard) {
        if (!ended(End.VALUE, result, null, onDiscard) && result != null) {
            attempt.call.resume(Outcome.of(Kind.SUCCESS, result).whenDiscarded(onDiscard)::discard);
        }
    }

    public void failed(Throwable error) {
        ended(End.ERROR, null, error, null);
    }

    public void cancelled() {
        ended(End.CANCELLED, null, null, null);
    }

    /** A stream has ended well, or was cancelled after it had given an item. */
    public void streamEnded() {
        ended(End.STREAM, null, null, null);
    }

    /** A stream has its first item, which ends its deadline and its probe. False if the deadline came first. */
    public boolean streamResponded() {
        Call call = attempt.call;
        if (!attempt.stopDeadline.getAsBoolean() && !call.method.gate.observing) {
            return false;
        }
        call.emitted = true;
        call.resume(attempt.admission().share()::responded);
        return true;
    }

    /** The caller is to hold this very source, so it is too late for a retry or a fallback. */
    public void handedOver() {
        attempt.call.emitted = true;
    }

    /** Null until it has ended. */
    public @Nullable Outcome outcome() {
        return outcome.now();
    }

    /** Runs the app's code that is part of the attempt although the method has returned: a subscription. */
    public void inside(Runnable work) {
        Exemption.asApp(attempt.scope, work);
    }

    /** Runs the subscriber's code, which a source that emits at once calls from {@link #inside}, but is no part of it. */
    public void outside(Runnable work) {
        Exemption.asApp(Frame.currentScopeOutside(attempt.scope), work);
    }

    /** For a call that a fault has cut short: what the source gave or threw, classified or not. Null if neither. */
    @Nullable
    Outcome bestOutcome() {
        Outcome classified = outcome.now();
        if (classified != null || end == End.RUNNING || end == End.CANCELLED) {
            return classified;
        }
        return thrown != null ? Outcome.threw(Kind.IGNORED, thrown) : Outcome.of(Kind.IGNORED, value);
    }

    /** True for the first report. */
    private boolean ended(
            End how, @Nullable Object result, @Nullable Throwable error, @Nullable Consumer<Object> onDiscard) {
        boolean first;
        synchronized (this) {
            first = end == End.RUNNING;
            if (first) {
                value = result;
                thrown = error;
                discardHook = onDiscard;
                end = how;
            }
        }
        // After a later one too, in case the first had no stack left for this.
        attempt.call.resume(classify);
        return first;
    }

    private void classify() {
        if (outcome.now() != null) {
            return;
        }
        if (thrown != null) {
            outcome.complete(attempt.threw(thrown));
        } else if (end == End.VALUE) {
            outcome.complete(attempt.returned(value).whenDiscarded(discardHook));
        } else {
            outcome.complete(end == End.STREAM ? Outcome.of(Kind.SUCCESS, null) : Outcome.CALLER_GAVE_UP);
        }
    }
}
