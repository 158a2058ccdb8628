package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Ticket;
import org.jspecify.annotations.Nullable;

/** One run of the body or of a fallback method, from asking its breaker for a permit to settling that permit. */
public final class Attempt extends Mark {
    public final Call call;

    /** False for a fallback. */
    final boolean primary;

    @Nullable
    Watch watch;

    private final @Nullable Cancellation cancellation;

    Attempt(Call call, boolean primary) {
        super(call.rule, call.key, call);
        this.call = call;
        this.primary = primary;
        this.cancellation = call.blocks() ? null : new Cancellation();
    }

    /** Runs the step on a permit of this breaker, or of its key's, and counts the outcome. */
    Pending runOn(Breaker parent, Step<Attempt> step) {
        Pending admitted = admit(parent);
        return admitted == Outcome.GO_AHEAD
                ? runAdmitted(step)
                : admitted.then(answer -> answer == Outcome.GO_AHEAD ? runAdmitted(step) : answer);
    }

    /** Ends in {@link Outcome#GO_AHEAD}, with a permit to settle, or in a refusal that is already counted. */
    Pending admit(Breaker parent) {
        Breaker chosen = parent.forKey(key);
        Ticket shared = call.joinOuterCall(chosen);
        hold(chosen, shared);
        return shared != null ? Outcome.GO_AHEAD : chosen.gate.admit(this);
    }

    /** Takes a permit only if the breaker is closed and its limits have room. A refusal counts as nothing. */
    boolean admitIfFree(Breaker parent) {
        Breaker chosen = parent.forKey(key);
        Ticket shared = call.joinOuterCall(chosen);
        hold(chosen, shared != null ? shared : chosen.gate.admitIfFree(rule));
        return permit != null;
    }

    Outcome settle(Outcome outcome) {
        Permit held = requireNonNull(permit);
        switch (outcome.kind) {
            case SUCCESS:
                held.succeeded();
                break;
            case FAILURE:
                held.failed(outcome.asFailure(rule));
                break;
            case REJECTED:
                held.release();
                requireNonNull(breaker).machine.countRejection();
                return outcome;
            default:
                held.ignored();
        }
        if (primary) {
            call.lastRun = outcome;
        }
        call.noteError(outcome);
        return outcome;
    }

    /** Calls into the app, and follows what comes back to its end. */
    Pending invoke(Invoker invoker) {
        AsyncStyle style = call.guard.style;
        Pending ran = style == null ? invokeAndFollow(invoker) : style.inContext(call, () -> invokeAndFollow(invoker));
        Interception interception = primary ? call.interception : null;
        return interception != null && ran instanceof Outcome ? interception.review(this, (Outcome) ran) : ran;
    }

    /** For an exception that an interceptor has answered for. */
    void countIfFailure(Throwable thrown) {
        Outcome outcome = threw(thrown);
        if (outcome.kind == Outcome.Kind.FAILURE) {
            makeShareable();
            ticket().failNow(outcome.asFailure(rule));
        }
    }

    private Pending invokeAndFollow(Invoker invoker) {
        AsyncStyle style = call.guard.style;
        Object returned;
        try {
            Object assembled = primary ? call.takeAssembled() : null;
            returned = assembled != null ? assembled : call.invoke(this, invoker, primary ? call.guard.method : null);
        } catch (Throwable thrown) {
            return style != null && primary ? threw(thrown).asBare() : threw(thrown);
        }
        if (style != null && returned == null && primary) {
            return Outcome.standIn(Outcome.Kind.SUCCESS, null).asBare();
        }
        return style == null || returned == null ? returned(returned) : style.follow(returned, this);
    }

    /** Whether some thread other than the caller's may end the permit or share it. */
    boolean needsTicket() {
        return cancellation != null || (primary && call.guard.hasTimeout);
    }

    Ticket ticket() {
        return (Ticket) requireNonNull(permit);
    }

    public Outcome returned(@Nullable Object value) {
        return call.guard.judge.returned(this, value);
    }

    public Outcome threw(Throwable thrown) {
        return call.guard.judge.threw(this, thrown);
    }

    /** A stream has ended well, or was cancelled after it had given an item. */
    public Outcome streamEnded() {
        return Outcome.standIn(Outcome.Kind.SUCCESS, null);
    }

    /** A stream has its first item, which ends its deadline and its probe. False if the deadline came first. */
    public boolean firstItem() {
        if (watch != null && !watch.stop() && !call.isObserved()) {
            return false;
        }
        call.emitted = true;
        ticket().responded();
        return true;
    }

    /** Runs code that is part of this attempt although the method has returned: a subscription. */
    public void inside(Runnable work) {
        Frame frame = Frame.enter(this, null);
        try {
            work.run();
        } finally {
            frame.running = false;
            frame.leave();
        }
    }

    /** Runs the subscriber's code, which a source that emits at once calls from {@link #inside}, but is no part of it. */
    public void outside(Runnable work) {
        Frame.suspend(this, work);
    }

    /** Only the attempts of async calls have one. A timeout cancels the attempt and leaves the call going. */
    public Cancellation cancellation() {
        return requireNonNull(cancellation);
    }

    private Pending runAdmitted(Step<Attempt> step) {
        Pending ran;
        try {
            if (primary) {
                // Only now: had this attempt been refused, the last result might have been the caller's answer.
                call.discardLastRun();
            }
            if (cancellation != null) {
                call.cancellation().onCancel(cancellation::cancel);
            }
            ran = cancellation != null && cancellation.isCancelled() ? Outcome.GAVE_UP : step.run(this);
        } catch (RuntimeException | Error fault) {
            requireNonNull(permit).release();
            throw fault;
        }
        return ran instanceof Outcome ? settle((Outcome) ran) : ran.then(this::settle);
    }
}
