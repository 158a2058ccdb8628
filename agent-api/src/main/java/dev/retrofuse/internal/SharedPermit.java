package dev.retrofuse.internal;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A permit that more than one party can end: the caller, a deadline, and nested calls that share it.
 *
 * <p>One atomic word holds the number of holders and what has been counted. The invariants:
 *
 * <ul>
 *   <li>The permit underneath is settled exactly once. The first failure settles it at once; otherwise the last holder
 *       to leave does, with the best outcome that any holder had.
 *   <li>{@link #ended} runs when the last holder has left, and nobody can join after that.
 * </ul>
 */
public class SharedPermit implements Permit {
    private static final int COUNTED = 1;
    private static final int FAILED = 2;
    private static final int SUCCEEDED = 4;
    private static final int IGNORED = 8;
    private static final int HOLDER = 16;
    private static final AtomicIntegerFieldUpdater<SharedPermit> WORD =
            AtomicIntegerFieldUpdater.newUpdater(SharedPermit.class, "word");

    private final Permit permit;
    private Clock.Alarm slowCall = Clock.Alarm.NONE;

    /** Counts holders beyond the first, so that it starts at zero and goes negative when the last one leaves. */
    private volatile int word;

    /** Only the last holder uses it. */
    private boolean uncounted;

    public SharedPermit(Permit permit) {
        this.permit = permit;
    }

    /** Adds a holder, who must then end it like any permit. False if the call that it was for is over. */
    public final boolean join() {
        return WORD.getAndUpdate(this, old -> old < 0 ? old : old + HOLDER) >= 0;
    }

    /** Counts the failure now, for a deadline. The holders carry on, and their outcomes no longer matter. */
    public final void failNow(Failure failure) {
        if ((WORD.getAndUpdate(this, old -> old | COUNTED | FAILED) & COUNTED) == 0) {
            permit.failed(failure);
            passOnIfDropped();
        }
    }

    public final boolean hasFailed() {
        return (word & FAILED) != 0;
    }

    /** A stream has given its first item: it was not slow, and if it was a probe then the probe is over. */
    public final void responded() {
        slowCall.cancel();
        onResponse();
        if (permit instanceof HalfOpen.Probe && (WORD.getAndUpdate(this, old -> old | COUNTED) & COUNTED) == 0) {
            permit.succeeded();
        }
    }

    @Override
    public final void succeeded() {
        if (leave(true, false)) {
            finish();
        }
    }

    @Override
    public final void failed(Failure failure) {
        failNow(failure);
        release();
    }

    @Override
    public final void ignored() {
        if (leave(false, true)) {
            finish();
        }
    }

    @Override
    public final void release() {
        if (leave(false, false)) {
            finish();
        }
    }

    /** Frees whatever else the call held. */
    protected void ended(Ending ending) {}

    /** Runs when a stream has given its first item. */
    protected void onResponse() {}

    final void watch(Clock.Alarm slowCall) {
        this.slowCall = slowCall;
    }

    /**
     * Takes one holder away, and does nothing else, so that a holder whose stack overflows knows whether it has left.
     *
     * @return true for the last holder, who must call {@link #finish}
     */
    public final boolean leave(boolean succeeded, boolean ignored) {
        int outcome = (succeeded ? SUCCEEDED : 0) | (ignored ? IGNORED : 0);
        int before;
        int after;
        do {
            before = word;
            after = (before | outcome) - HOLDER;
        } while (!WORD.compareAndSet(this, before, after < 0 ? after | COUNTED : after));
        if (after < 0) {
            uncounted = (after & COUNTED) == 0;
        }
        return after < 0;
    }

    /** If it throws it can be called again, and counts nothing twice. */
    public final void finish() {
        int outcomes = word;
        slowCall.cancel();
        ended(endingOf(outcomes));
        if (uncounted) {
            uncounted = false;
            settle(outcomes);
        }
        permit.release();
        passOnIfDropped();
    }

    private static Ending endingOf(int outcomes) {
        if ((outcomes & FAILED) != 0) {
            return Ending.FAILED;
        }
        if ((outcomes & SUCCEEDED) != 0) {
            return Ending.SUCCEEDED;
        }
        return (outcomes & IGNORED) != 0 ? Ending.IGNORED : Ending.RELEASED;
    }

    private void settle(int outcomes) {
        if ((outcomes & SUCCEEDED) != 0) {
            permit.succeeded();
        } else if ((outcomes & IGNORED) != 0) {
            permit.ignored();
        }
    }

    /** See {@link StateMachine#absorb}. It is done here so that a bare permit pays nothing for it. */
    private void passOnIfDropped() {
        if (permit instanceof State) {
            ((State) permit).totals.passOn();
        } else if (permit instanceof HalfOpen.Probe) {
            ((HalfOpen.Probe) permit).issuer().totals.passOn();
        }
    }
}
