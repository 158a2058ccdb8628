package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.jvm.Log;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An outcome that is still to come. The first to complete it decides. */
public final class Promise extends Pending {
    final CompletableFuture<Outcome> future = new CompletableFuture<>();

    public Promise() {}

    /** False if it already has an outcome. */
    public boolean complete(Outcome outcome) {
        return future.complete(outcome);
    }

    /** Completes it, or closes the outcome's result if that comes too late for anybody to get it. */
    public void completeOrDiscard(Outcome outcome) {
        if (!complete(outcome)) {
            outcome.discard();
        }
    }

    @Override
    @Nullable
    Outcome now() {
        return future.isDone() ? future.join() : null;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The action's faults are caught, so that stage has nothing to tell.
    public void whenDone(Consumer<Outcome> action) {
        future.thenAccept(outcome -> {
            try {
                action.accept(outcome);
            } catch (Throwable fault) {
                Log.fault("completing an async call", fault);
            }
        });
    }

    void completeWith(Supplier<Pending> step, Outcome soFar) {
        try {
            step.get().whenDone(this::complete);
        } catch (Throwable fault) {
            giveUp(fault, soFar);
        }
    }

    /** After a fault in the agent, the caller must still get an answer: the best there is so far. */
    void giveUp(Throwable fault, Outcome soFar) {
        Log.fault("continuing an async call", fault);
        complete(soFar.kind == Outcome.Kind.SIGNAL ? Outcome.threw(Outcome.Kind.CANCELLED, fault) : soFar);
    }
}
