package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.Outcome.Kind;

/** At the deadline, interrupts the thread if it is still in the body, and cancels an async value that is still to come. */
final class Interrupting implements Step<Attempt> {
    private final Timeout timeout;
    private final Step<Attempt> body;

    Interrupting(Timeout timeout, Step<Attempt> body) {
        this.timeout = timeout;
        this.body = body;
    }

    @Override
    public Pending run(Attempt attempt) {
        OwnInterrupt interrupt = new OwnInterrupt();
        Promise timeUp = new Promise();
        Watch watch = timeout.watch(attempt, () -> {
            interrupt.send();
            timeUp.complete(Outcome.TIME_UP);
        });
        Pending running;
        try {
            running = body.run(attempt);
        } catch (RuntimeException | Error fault) {
            interrupt.withdraw();
            watch.stop();
            throw fault;
        }
        // Before the watch: waiting for its lock hides the flag, and the deadline would then take it for its own.
        boolean foundInterrupted = interrupt.withdraw();
        Outcome ran = running.now();
        if (ran == null) {
            return race(attempt, running, watch, timeUp);
        }
        return watch.stop() ? ran : late(attempt.call, ran, foundInterrupted);
    }

    /** The ticket has counted the failure already, so what this counts as decides only what follows. */
    private Outcome late(Call call, Outcome ran, boolean interruptedFromOutside) {
        if (interruptedFromOutside) {
            return ran.countedAs(Kind.CANCELLED);
        }
        Throwable thrown = ran.thrown();
        if (thrown != null && Denials.isDenial(thrown)) {
            return ran;
        }
        return ran.isValue() || thrown instanceof Error
                ? ran.countedAs(Kind.IGNORED)
                : timeout.expired(call, ran.thrown());
    }

    private Pending race(Attempt attempt, Pending running, Watch watch, Promise timeUp) {
        Promise first = new Promise();
        watch.passOnIfInTime(running, first);
        attempt.call
                .guard
                .scheduler
                .onWorker(timeUp)
                .whenDone(signal -> first.completeWith(
                        () -> {
                            attempt.cancellation().cancel();
                            running.whenDone(Outcome::discard);
                            return timeout.expired(attempt.call, null);
                        },
                        signal));
        return first;
    }
}
