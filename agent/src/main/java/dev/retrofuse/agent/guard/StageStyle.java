package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@code CompletionStage} and {@code CompletableFuture}. The caller gets a future of its own, so that the call is counted
 * and its slot is free before the caller's continuations run. What the caller does to that future is done to the source.
 */
public final class StageStyle implements AsyncStyle {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback's own stage has nothing to tell.
    public @Nullable Object present(Call call) throws Throwable {
        Sources sources = new Sources();
        call.attachment = sources;
        Pending pending = call.run();
        Outcome atOnce = pending.now();
        if (atOnce != null && atOnce.isBare()) {
            if (atOnce.isValue()) {
                return null;
            }
            throw call.exceptionOf(atOnce);
        }
        CompletionStage<?> source = sources.ofBody;
        if (source != null && (call.isObserved() || (atOnce != null && atOnce == sources.itsOutcome))) {
            return source;
        }
        CompletableFuture<@Nullable Object> result = futureLike(source);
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
                if (!(error instanceof CancellationException)) {
                    sources.callersEnding = error == null
                            ? future -> future.complete(value)
                            : future -> future.completeExceptionally(error);
                }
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
        Sources sources = (Sources) requireNonNull(attempt.call.attachment);
        Promise promise = new Promise();
        source.whenComplete((value, error) -> promise.completeOrDiscard(
                sources.callersEnding != null
                        ? Outcome.GAVE_UP
                        : error == null ? attempt.returned(value) : attempt.threw(error)));
        if (attempt.primary) {
            sources.ofBody = source;
            sources.itsOutcome = promise.now();
        }
        attempt.cancellation().onCancel(() -> {
            end(source, sources.callersEnding);
            promise.complete(Outcome.GAVE_UP);
        });
        return promise;
    }

    @SuppressWarnings("unchecked") // The caller's value has the type that the method promised.
    private static void end(CompletionStage<?> source, @Nullable Consumer<CompletableFuture<@Nullable Object>> ending) {
        try {
            if (ending != null) {
                ending.accept((CompletableFuture<@Nullable Object>) source.toCompletableFuture());
            } else {
                source.toCompletableFuture().cancel(true);
            }
        } catch (RuntimeException readOnly) {
            Log.debug("a stage could not be cancelled: " + Causes.describe(readOnly));
        }
    }

    /**
     * A subclass makes its own dependent futures, and so passes on its executor, its context or, in the JDK's HTTP client,
     * a way to cancel the request. One that decides for itself who may complete it is of no use here.
     */
    @SuppressWarnings("unchecked") // It has no value yet.
    private static CompletableFuture<@Nullable Object> futureLike(@Nullable CompletionStage<?> source) {
        if (source instanceof CompletableFuture && source.getClass() != CompletableFuture.class) {
            try {
                Object made =
                        CompletableFuture.class.getMethod("newIncompleteFuture").invoke(source);
                if (inherits(made, "complete", Object.class)
                        && inherits(made, "completeExceptionally", Throwable.class)) {
                    return (CompletableFuture<@Nullable Object>) made;
                }
            } catch (ReflectiveOperationException onJava8) {
                // Its dependent futures are plain ones too.
            }
        }
        return new CompletableFuture<>();
    }

    private static boolean inherits(Object future, String method, Class<?> parameter) throws NoSuchMethodException {
        return future.getClass().getMethod(method, parameter).getDeclaringClass() == CompletableFuture.class;
    }

    private static final class Sources {
        volatile @Nullable CompletionStage<?> ofBody;

        /** Null unless that stage was complete when the body returned it. */
        volatile @Nullable Outcome itsOutcome;

        /** How the caller completed its future, unless it cancelled it. */
        volatile @Nullable Consumer<CompletableFuture<@Nullable Object>> callersEnding;
    }
}
