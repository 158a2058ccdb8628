package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import java.util.function.Supplier;

/** At the deadline, interrupts the thread if it is still in the body, and cancels an async value that is still to come. */
final class InterruptingTimeout implements Policy<Attempt> {
    private final Timeout timeout;
    private final Supplier<Interruption> interruptions;

    InterruptingTimeout(Timeout timeout, Supplier<Interruption> interruptions) {
        this.timeout = timeout;
        this.interruptions = interruptions;
    }

    @Override
    public Stage<Attempt> stage() {
        return Stage.DEADLINE;
    }

    @Override
    public Pending<Outcome> apply(Attempt attempt, Step<Attempt> next) {
        Interruption interrupt = interruptions.get();
        attempt.hold(interrupt);
        interrupt.begin();
        Promise<Wakeup> timeUp = new Promise<>();
        TimeoutTask task = timeout.start(attempt, () -> {
            try {
                interrupt.send();
            } finally {
                timeUp.complete(Wakeup.TIME_UP);
            }
        });
        Pending<Outcome> running = next.run(attempt);
        boolean interruptedFromOutside = interrupt.withdraw();
        Outcome ran = running.now();
        if (ran == null) {
            return race(attempt, running, task, timeUp);
        }
        return task.stop() ? ran : late(attempt.call, ran, interruptedFromOutside);
    }

    /** The deadline has counted the failure already, so what this counts as decides only what follows. */
    private Outcome late(Call call, Outcome ran, boolean interruptedFromOutside) {
        if (ran.kind == Outcome.Kind.DENIED) {
            return ran;
        }
        if (interruptedFromOutside) {
            return ran.countedAs(Outcome.Kind.CANCELLED);
        }
        if (ran.isValue() || ran.thrown() instanceof Error) {
            timeout.report(call);
            return ran.countedAs(Outcome.Kind.IGNORED);
        }
        return timeout.expired(call, ran.thrown());
    }

    private Pending<Outcome> race(Attempt attempt, Pending<Outcome> running, TimeoutTask task, Promise<Wakeup> timeUp) {
        Promise<Outcome> first = new Promise<>();
        running.subscribe(
                outcome -> {
                    if (task.stop()) {
                        first.complete(outcome);
                    } else {
                        outcome.discard();
                    }
                },
                first::fail);
        attempt.call
                .onWorker(timeUp)
                .whenDone(signal -> first.completeWith(() -> {
                    attempt.cancellation().cancel();
                    return timeout.expired(attempt.call, null);
                }));
        return first;
    }
}
