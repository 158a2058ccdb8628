package dev.retrofuse.agent.guard;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, now or later. For a blocking method it is always an {@link Outcome} already, so {@link #then} is a plain
 * call; for an async one it may be a {@link Promise}.
 */
public abstract class Pending {
    Pending() {}

    /** Null if it has not come yet. */
    abstract @Nullable Outcome now();

    public abstract void whenDone(Consumer<Outcome> action);

    final Pending then(Function<Outcome, Pending> next) {
        Outcome done = now();
        if (done != null) {
            return next.apply(done);
        }
        Promise result = new Promise();
        whenDone(outcome -> result.completeWith(() -> next.apply(outcome), outcome));
        return result;
    }

    /** Runs rounds until one ends in something other than {@link Outcome#AGAIN}, in constant stack space. */
    static Pending repeat(Supplier<Pending> round) {
        Pending latest = untilDoneOrWaiting(round);
        if (latest instanceof Outcome) {
            return latest;
        }
        Promise result = new Promise();
        resume(latest, round, result);
        return result;
    }

    private static void resume(Pending waiting, Supplier<Pending> round, Promise result) {
        waiting.whenDone(outcome -> {
            if (outcome != Outcome.AGAIN) {
                result.complete(outcome);
                return;
            }
            try {
                resume(untilDoneOrWaiting(round), round, result);
            } catch (Throwable fault) {
                result.giveUp(fault, outcome);
            }
        });
    }

    private static Pending untilDoneOrWaiting(Supplier<Pending> round) {
        while (true) {
            Pending latest = round.get();
            Outcome done = latest.now();
            if (done != Outcome.AGAIN) {
                return done != null ? done : latest;
            }
        }
    }
}
