package dev.retrofuse.agent.guard.hedge;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.internal.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call's attempts side by side. The first to give an answer wins, and a failure wins only if it is the last to end. */
final class Race implements Lease {
    final Promise<Outcome> result = new Promise<>();
    volatile Clock.Alarm alarm = Clock.Alarm.NONE;

    /** After a fault the call goes on without this policy, and so must get no hedge. */
    volatile boolean skipped;

    /** An attempt that a fault cut short as it started. A full stack lets it be noted, but not released. */
    private volatile @Nullable Call cutShort;

    private final Call call;
    private final Step<Call> next;

    // Guarded by this race's monitor.
    private final List<Call> running = new ArrayList<>(2);
    private int started;
    private boolean decided;
    private @Nullable Call failed;
    private @Nullable Outcome failure;

    Race(Call call, Step<Call> next) {
        this.call = call;
        this.next = next;
    }

    synchronized boolean isOpen() {
        return !decided && !skipped;
    }

    void start(Call fork) {
        boolean isHedge;
        synchronized (this) {
            if (decided) {
                return;
            }
            isHedge = started++ > 0;
            running.add(fork);
        }
        try {
            Pending<Outcome> attempt = fork.run(next);
            Outcome atOnce = attempt.now();
            if (isHedge && (atOnce == null || atOnce.kind != Outcome.Kind.REJECTED)) {
                call.report(CallEvent.Kind.HEDGED, 2);
            }
            fork.whenEnded(attempt, outcome -> call.resume(() -> ended(fork, outcome)));
        } catch (RuntimeException | Error fault) {
            cutShort = fork;
            throw fault;
        }
    }

    /** Goes on without a hedge that could not start. */
    void drop(Call hedge) {
        hedge.cancel();
        ended(hedge, Outcome.of(Outcome.Kind.REJECTED, null));
    }

    void cancelAll() {
        List<Call> losers;
        synchronized (this) {
            losers = new ArrayList<>(running);
        }
        losers.forEach(Call::cancel);
    }

    @Override
    public void release() {
        synchronized (this) {
            decided = true;
        }
        alarm.cancel();
        cancelAll();
        Call unfinished = cutShort;
        if (unfinished != null) {
            unfinished.release();
        }
    }

    /** A fault before the race is decided fails the result, so that the call goes on without this policy. */
    private void ended(Call fork, Outcome outcome) {
        Outcome answer;
        try {
            answer = decide(fork, outcome);
        } catch (RuntimeException fault) {
            Log.fault("ending a hedged call", fault);
            if (isOpen()) {
                result.fail(fault);
            }
            return;
        }
        if (answer != null) {
            result.complete(answer);
        }
    }

    /** Null unless this decides the race. */
    private @Nullable Outcome decide(Call fork, Outcome outcome) {
        Call winner = fork;
        Outcome answer = outcome;
        Outcome unused = null;
        synchronized (this) {
            if (!running.remove(fork)) {
                return null;
            }
            if (decided) {
                unused = outcome;
                answer = null;
            } else if (outcome.kind == Outcome.Kind.REJECTED && failure != null) {
                // A hedge that got no permit says nothing of the call.
                winner = requireNonNull(failed);
                answer = failure;
            } else if (outcome.callsForFallback() && !running.isEmpty()) {
                failed = outcome.kind == Outcome.Kind.REJECTED ? null : fork;
                failure = failed == null ? null : outcome;
                answer = null;
            } else {
                unused = failure;
            }
            decided |= answer != null;
        }
        try {
            if (answer != null) {
                release();
                call.history.adopt(winner.history);
            }
            if (unused != null) {
                unused.discard();
            }
        } catch (RuntimeException | Error fault) {
            Log.fault("ending a hedged call", fault);
        }
        return answer;
    }
}
