package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.breaker.Admission;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.guard.concurrent.Pending;

/** A body that its caller has left behind. It keeps a share in the permit, and so its concurrency slot, until it ends. */
final class AbandonedRun implements Lease {
    private final Admission share = new Admission();
    private boolean ended;

    private AbandonedRun() {}

    static void leave(Attempt attempt, Pending<Outcome> running) {
        AbandonedRun run = new AbandonedRun();
        attempt.call.hold(run);
        attempt.call.history.noteAbandoned(running);
        boolean callerHoldsSource = attempt.call.hasEmitted();
        running.subscribe(
                late -> {
                    run.end();
                    if (!callerHoldsSource) {
                        late.discard();
                    }
                },
                fault -> run.end());
        run.join(attempt.admission());
    }

    private synchronized void join(Admission attempts) {
        if (!ended) {
            share.join(attempts);
        }
    }

    private synchronized void end() {
        ended = true;
        release();
    }

    @Override
    public synchronized void release() {
        if (ended) {
            share.release();
        }
    }
}
