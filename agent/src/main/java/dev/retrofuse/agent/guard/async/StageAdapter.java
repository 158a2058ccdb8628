package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.AsyncSource;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.concurrent.Pending;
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
public final class StageAdapter implements AsyncAdapter {
    private static final Attribute<Futures> FUTURES = new Attribute<>();

    public StageAdapter() {}

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback's own stage has nothing to tell.
    public Outcome present(Call call, Pipeline pipeline) {
        Futures futures = new Futures();
        FUTURES.set(call, futures);
        Pending<Outcome> running = call.run(pipeline);
        Outcome atOnce = running.now();
        if (atOnce != null && atOnce.isSynchronous()) {
            return atOnce;
        }
        CompletionStage<?> source = futures.source;
        if (source != null && (call.method.gate.observing || (atOnce != null && atOnce == futures.itsOutcome))) {
            if (atOnce == null) {
                // Nobody waits for the outcome, but a fault on the way to it must still give the permit back.
                call.whenEnded(running, outcome -> {});
            }
            return Outcome.of(Outcome.Kind.SUCCESS, source);
        }
        CompletableFuture<@Nullable Object> result = futureLike(source);
        futures.result = result;
        call.whenEnded(running, outcome -> {
            futures.answered = true;
            deliver(call, outcome, result);
        });
        // Whether by cancel or by orTimeout, a caller that completes the future itself has stopped waiting.
        result.handle((value, error) -> {
            if (!futures.answered && running.now() == null) {
                if (!(error instanceof CancellationException)) {
                    futures.callersEnding = error == null
                            ? future -> future.complete(value)
                            : future -> future.completeExceptionally(error);
                }
                call.cancel();
            }
            return null;
        });
        return Outcome.of(Outcome.Kind.SUCCESS, asReadOnlyAs(source, result));
    }

    @Override
    public boolean follow(Object returned, Attempt attempt) {
        if (!(returned instanceof CompletionStage)) {
            return false;
        }
        CompletionStage<?> source = (CompletionStage<?>) returned;
        Futures futures = FUTURES.require(attempt.call);
        AsyncSource ending = attempt.source();
        // Not whenComplete, whose own stage wraps the error, and for that calls a toString that may throw.
        source.handle((value, error) -> {
            if (futures.callersEnding != null) {
                ending.cancelled();
            } else if (error == null) {
                ending.gave(value, null);
            } else {
                ending.failed(error);
            }
            return null;
        });
        if (attempt.isOfBody()) {
            futures.source = source;
            futures.itsOutcome = ending.outcome();
        }
        attempt.cancellation().onCancel(() -> {
            Exemption.asApp(() -> end(source, futures.callersEnding));
            ending.cancelled();
        });
        return true;
    }

    @Override
    public boolean waitsFor(Call first, Call second) {
        Futures firsts = FUTURES.get(first);
        Object source = firsts == null ? null : firsts.source;
        CompletableFuture<?> result = FUTURES.require(second).result;
        return source != null && result != null && FutureGraph.dependsOn(source, result);
    }

    private static void deliver(Call call, Outcome outcome, CompletableFuture<@Nullable Object> result) {
        Throwable error = outcome.isValue() ? null : call.exceptionOf(outcome);
        Exemption.asApp(() -> {
            if (error != null) {
                result.completeExceptionally(error);
            } else if (!result.complete(outcome.value())
                    && (result.isCompletedExceptionally() || result.join() != outcome.value())) {
                outcome.discard();
            }
        });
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

    /** The JDK's minimal stage lets its holder cancel or complete only a copy. */
    private static Object asReadOnlyAs(@Nullable CompletionStage<?> source, CompletableFuture<?> result) {
        try {
            return source != null && source.getClass().getName().endsWith("CompletableFuture$MinimalStage")
                    ? CompletableFuture.class
                            .getMethod("minimalCompletionStage")
                            .invoke(result)
                    : result;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("a JDK that has minimal stages can make them", e);
        }
    }

    private static boolean inherits(Object future, String method, Class<?> parameter) throws NoSuchMethodException {
        return future.getClass().getMethod(method, parameter).getDeclaringClass() == CompletableFuture.class;
    }

    private static final class Futures {
        /** What the body returned last. */
        volatile @Nullable CompletionStage<?> source;

        /** What the caller was given. */
        volatile @Nullable CompletableFuture<?> result;

        /** The agent has completed that, which after a fault it may do before the source has ended. */
        volatile boolean answered;

        /** Null unless the source was complete when the body returned it. */
        volatile @Nullable Outcome itsOutcome;

        /** How the caller completed its future, unless it cancelled it. */
        volatile @Nullable Consumer<CompletableFuture<@Nullable Object>> callersEnding;
    }
}
