package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@code CompletionStage} and {@code CompletableFuture}. */
public final class StageStyle implements AsyncStyle {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback's own stage has nothing to tell.
    public @Nullable Object present(Call call) throws Throwable {
        Pending pending = call.run();
        Outcome atOnce = pending.now();
        if (atOnce != null && atOnce.isBare()) {
            if (atOnce.isValue()) {
                return null;
            }
            throw call.exceptionOf(atOnce);
        }
        if (call.isObserved() && call.attachment != null) {
            return call.attachment;
        }
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        pending.whenDone(outcome -> {
            if (!outcome.isValue()) {
                result.completeExceptionally(call.exceptionOf(outcome));
            } else if (!result.complete(outcome.value())) {
                outcome.discard();
            }
        });
        // Whether by cancel or by orTimeout, a caller that completes the future itself has stopped waiting.
        result.whenComplete((value, error) -> {
            if (pending.now() == null) {
                call.cancellation().cancel();
            }
        });
        return result;
    }

    @Override
    public Pending follow(Object returned, Attempt attempt) {
        if (!(returned instanceof CompletionStage)) {
            return attempt.returned(returned);
        }
        CompletionStage<?> source = (CompletionStage<?>) returned;
        attempt.call.attachment = source;
        Promise promise = new Promise();
        source.whenComplete((value, error) ->
                promise.completeOrDiscard(error == null ? attempt.returned(value) : attempt.threw(error)));
        attempt.cancellation().onCancel(() -> {
            cancel(source);
            promise.complete(Outcome.GAVE_UP);
        });
        return promise;
    }

    private static void cancel(CompletionStage<?> source) {
        try {
            source.toCompletableFuture().cancel(true);
        } catch (RuntimeException notCancellable) {
            Log.debug("a stage could not be cancelled: " + Causes.describe(notCancellable));
        }
    }
}
