package dev.retrofuse.agent.guard.breaker;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.auto.Verdict;
import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.guard.concurrent.SlowCallScanner;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Ending;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Refusal;
import dev.retrofuse.internal.SharedPermit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's standing with its breaker, from asking to be let in to being counted. The inline path reuses one for
 * each of a thread's calls, and the pipeline makes one for each attempt.
 *
 * <p>It belongs to one thread at a time. Whoever else may end the call, a deadline or a nested call, does so through
 * {@link #share}. A field that says what is held is written right after the one atomic update that takes or returns it,
 * with no call in between, so {@link #release} is right wherever a stack overflow has struck.
 */
public class Admission implements Lease, Permit {
    private @Nullable Breaker breaker;
    private Permit permit = Uncounted.PERMIT;
    private @Nullable Refusal refusal;

    /** Whether this call may hold more than a permit. */
    private boolean tracked;

    private @Nullable Holdings holdings;

    private @Nullable Share shared;

    /** Asks the state, then auto, the rate limit and the bulkhead, so that a call holds no slot while it waits its turn. */
    public final Decision acquire(Gate gate, Breaker chosen, AdmissionMode mode, boolean mayQueue) {
        // Here and below, what stays the same is not written again, which saves a reused admission the write barriers.
        if (breaker != chosen) {
            breaker = chosen;
        }
        Permit granted = mode.ask(chosen.machine);
        if (granted == null) {
            return refuse(gate, Refusal.OPEN, mode);
        }
        if (permit != granted) {
            permit = granted;
        }
        tracked = mode != AdmissionMode.UNCOUNTED && (chosen.tracksCalls || gate.timesCalls);
        return tracked ? askAutoAndLimits(gate, chosen, mode, mayQueue) : Decision.ADMITTED;
    }

    /** Whether {@link #acquire} would give the next call just what the last one had: a state that is its own permit. */
    public final boolean holdsAgain(Breaker on) {
        return !tracked && shared == null && !on.tracksCalls && on.machine.isCurrentState(permit);
    }

    /** Takes a share in an outer call's permit in place of one of its own. False if that call is over. */
    public final boolean join(Admission outer) {
        Share mine = new Share(outer.share());
        if (!mine.permit.join()) {
            return false;
        }
        shared = mine;
        breaker = outer.breaker;
        return true;
    }

    public final long turnNanos() {
        return holdings().turnNanos(breaker());
    }

    /**
     * For a queued call whose turn has come.
     *
     * @param wake is run when it is worth trying again; null if the call can wait no longer
     */
    public final Decision tryAgain(Gate gate, @Nullable Runnable wake) {
        Breaker on = breaker();
        if (!holdings().tryTakeSlot(on, wake)) {
            return wake != null ? Decision.QUEUED : refuse(gate, Refusal.MAX_CONCURRENT, AdmissionMode.NORMAL);
        }
        if (!on.machine.stillHonours(permit)) {
            permit.release();
            Permit granted = on.machine.ask();
            if (granted == null) {
                return refuse(gate, Refusal.OPEN, AdmissionMode.NORMAL);
            }
            permit = granted;
        }
        return begin(gate, on.bulkhead.inFlight());
    }

    public final Breaker breaker() {
        return requireNonNull(breaker);
    }

    public final boolean isOn(Breaker other) {
        return breaker == other;
    }

    public final Refusal refusal() {
        return requireNonNull(refusal);
    }

    /** After a decision other than {@code ADMITTED}, whether it was {@code DELAYED}. */
    public final boolean isDelayed() {
        return holdings != null && holdings.isDelayed();
    }

    /** Whether it was let in only because its rule observes. */
    public final boolean isOnlyObserved() {
        return holdings != null && holdings.isOnlyObserved();
    }

    /** An admission that others may hold on to cannot serve another call. */
    public final boolean isReusable() {
        return shared == null;
    }

    /** The permit in a form that several parties can end. The owner must ask before any other thread does. */
    public final SharedPermit share() {
        stopScanning(true);
        return shared();
    }

    /** Counts a call that was admitted, and then found no worker. */
    public final void rejected() {
        release();
        breaker().countRejection(Refusal.ABANDON_WORKERS, false);
    }

    /** Gives everything back as if the call had never come. True if a deadline has counted it as failed meanwhile. */
    public final boolean withdraw() {
        boolean failed = shared != null && shared.permit.hasFailed();
        if (!failed && holdings != null) {
            holdings.withdraw(breaker());
        }
        release();
        return failed;
    }

    @Override
    public final void succeeded() {
        if (endsAlone(Ending.SUCCEEDED, null)) {
            permit.succeeded();
            passOnIfEvicted();
        }
    }

    @Override
    public final void failed(Failure failure) {
        if (endsAlone(Ending.FAILED, failure)) {
            permit.failed(failure);
            passOnIfEvicted();
        }
    }

    @Override
    public final void ignored() {
        if (endsAlone(Ending.IGNORED, null)) {
            permit.ignored();
            passOnIfEvicted();
        }
    }

    @Override
    public final void release() {
        if (endsAlone(Ending.RELEASED, null)) {
            permit.release();
        }
    }

    /** Arranges for the call to fail at its slow-call limit. */
    void watch(String rule, Duration limit, long now) {
        breaker().machine.watch(shared(), rule, now);
    }

    /** Makes sure that the {@link SlowCallScanner} no longer touches this call. */
    void stopScanning(boolean stillRunning) {}

    final SharedPermit shared() {
        if (shared == null) {
            shared = new Share(new SharedPermit(permit) {
                @Override
                protected synchronized void ended(Ending ending) {
                    giveBack(ending);
                }

                @Override
                protected synchronized void onResponse() {
                    holdings().responded();
                }
            });
        }
        return shared.permit;
    }

    private Holdings holdings() {
        if (holdings == null) {
            holdings = new Holdings();
        }
        return holdings;
    }

    private Decision askAutoAndLimits(Gate gate, Breaker on, AdmissionMode mode, boolean mayQueue) {
        Verdict verdict = mode == AdmissionMode.NORMAL ? holdings().askAuto(gate, on) : Verdict.ADMIT;
        if (verdict == Verdict.WAIT) {
            permit = Uncounted.PERMIT;
            return Decision.DELAYED;
        }
        if (verdict == Verdict.REFUSE) {
            return refuse(gate, Refusal.OPEN, mode);
        }
        BreakerConfig config = on.config;
        if (config.hasLimits() && mode != AdmissionMode.REGARDLESS) {
            return askLimits(gate, config, mode, mayQueue);
        }
        boolean takesSlot =
                (on.isForKey() && on.auto == null) || config.timesCalls() || gate.timesCalls || config.hasLimits();
        return takesSlot ? enterRegardless(gate, false) : begin(gate, 0);
    }

    private Decision askLimits(Gate gate, BreakerConfig config, AdmissionMode mode, boolean mayQueue) {
        Breaker on = breaker();
        long maxWait = mode == AdmissionMode.NORMAL ? config.maxWaitNanos : 0;
        boolean queues = mayQueue && maxWait > 0 && !gate.observing;
        if (!holdings().reserveToken(on, config, maxWait)) {
            return refuse(gate, Refusal.RATE_LIMIT, mode);
        }
        if ((turnNanos() == 0 || !queues) && holdings().tryTakeSlot(on, null)) {
            return begin(gate, on.bulkhead.inFlight());
        }
        return queues ? Decision.QUEUED : refuse(gate, Refusal.MAX_CONCURRENT, mode);
    }

    private Decision refuse(Gate gate, Refusal reason, AdmissionMode mode) {
        if (reason != Refusal.OPEN) {
            permit.release();
        }
        giveBack(Ending.RELEASED);
        refusal = reason;
        permit = Uncounted.PERMIT;
        if (mode == AdmissionMode.IF_FREE) {
            return Decision.REFUSED;
        }
        breaker().countRejection(reason, gate.observing);
        return gate.observing ? enterRegardless(gate, true) : Decision.REFUSED;
    }

    private Decision enterRegardless(Gate gate, boolean observed) {
        tracked = true;
        return begin(gate, holdings().takeSlotRegardless(breaker(), observed));
    }

    private Decision begin(Gate gate, int callsInFlight) {
        Breaker on = breaker();
        BreakerConfig config = on.config;
        long start = holdings().begin(on, config.timesCalls() || gate.timesCalls, callsInFlight);
        Duration limit = config.settings.slowCall;
        try {
            if (limit != null) {
                watch(gate.rule.name(), limit, start);
            }
        } catch (VirtualMachineError noAlarm) {
            Log.fault("timing a call", noAlarm);
        }
        return Decision.ADMITTED;
    }

    /** True if nobody shares the permit, so that the caller is to end it. */
    private boolean endsAlone(Ending ending, @Nullable Failure failure) {
        if (!tracked && shared == null) {
            return true;
        }
        stopScanning(false);
        if (shared == null) {
            giveBack(ending);
            return true;
        }
        shared.end(ending, failure);
        return false;
    }

    private void giveBack(Ending ending) {
        Holdings held = holdings;
        if (held != null) {
            held.giveBack(breaker(), ending);
        }
    }

    private void passOnIfEvicted() {
        if (tracked && breaker().isForKey()) {
            breaker().machine.passOnIfDropped();
        }
    }
}
