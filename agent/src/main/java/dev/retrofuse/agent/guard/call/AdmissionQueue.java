package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Decision;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Clock;
import java.util.Optional;

/**
 * An attempt's waits before it is admitted: while an auto breaker delays it, then for its turn under {@code rate-limit},
 * and then for a slot. {@code max-wait} covers the last two.
 */
final class AdmissionQueue implements Runnable {
    private final Attempt attempt;
    private final Gate gate;
    private final Clock clock;
    private long deadline;
    private volatile Promise<Wakeup> signal = new Promise<>();

    AdmissionQueue(Attempt attempt, Gate gate) {
        this.attempt = attempt;
        this.gate = gate;
        this.clock = attempt.call.method.scheduler;
    }

    /** After a fault, the attempt runs without its limits. */
    Pending<Decision> await(Decision first) {
        Promise<Decision> decided = new Promise<>();
        decided.completeWith(() -> first == Decision.DELAYED ? Pending.repeat(this::askAgain) : queue());
        return decided.recover(fault -> {
            Log.fault("queueing a call", fault);
            return Pending.of(Decision.ADMITTED);
        });
    }

    /** A slot may be free. */
    @Override
    public void run() {
        signal.complete(Wakeup.SIGNALLED);
    }

    private Pending<Optional<Decision>> askAgain() {
        return attempt.pause(attempt.admission().turnNanos()).then(wakeup -> {
            if (wakeup == Wakeup.CANCELLED) {
                return Pending.of(Optional.of(Decision.GAVE_UP));
            }
            Decision decision = attempt.admit(gate, AdmissionMode.NORMAL);
            if (decision == Decision.DELAYED) {
                return Pending.of(Optional.empty());
            }
            return (decision == Decision.QUEUED ? queue() : Pending.of(decision))
                    .then(decided -> Pending.of(Optional.of(decided)));
        });
    }

    private Pending<Decision> queue() {
        deadline = clock.nanos() + attempt.admission().breaker().maxWaitNanos();
        return attempt.pause(attempt.admission().turnNanos())
                .then(wakeup ->
                        wakeup == Wakeup.CANCELLED ? Pending.of(Decision.GAVE_UP) : Pending.repeat(this::tryAgain));
    }

    private Pending<Optional<Decision>> tryAgain() {
        long left = deadline - clock.nanos();
        signal = new Promise<>();
        Decision decision = attempt.admission().tryAgain(gate, left > 0 ? this : null);
        if (attempt.released) {
            // A fault has ended the attempt while it queued, so nobody else would give this back.
            attempt.admission().release();
            return Pending.of(Optional.of(Decision.GAVE_UP));
        }
        if (decision != Decision.QUEUED) {
            return Pending.of(Optional.of(decision));
        }
        return attempt.await(signal, Math.min(left, Execution.RECHECK_NANOS))
                .then(wakeup ->
                        Pending.of(wakeup == Wakeup.CANCELLED ? Optional.of(Decision.GAVE_UP) : Optional.empty()));
    }
}
