package dev.retrofuse.agent.guard.async;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.AsyncSource;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.concurrent.Pending;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A result that is running already. Where it can, the caller gets a future of the agent's, which a retry or a fallback can
 * complete as well as the source. What the caller does to that future is done to the source.
 */
public final class FutureAdapter implements AsyncAdapter {
    private static final Attribute<FutureCall> FUTURES = new Attribute<>();

    /** Null for {@code Future} itself, where each object shows what it is. */
    private final @Nullable FutureKind declared;

    /** If not, the caller must get the source itself. */
    private final boolean canMake;

    private final boolean wantsOwnFuture;
    private final Consumer<Class<?>> onUnfollowed;
    private final AtomicBoolean reported = new AtomicBoolean();

    /** The declared kind, or for {@code Future} that of the latest source. Null until there has been one. */
    private volatile @Nullable FutureKind expected;

    /**
     * @param wantsOwnFuture false if the source will do for the caller, whenever there is one
     * @param onUnfollowed told once of the class of a {@code Future} that has no way to say when it ends
     */
    public FutureAdapter(Class<?> type, boolean wantsOwnFuture, Consumer<Class<?>> onUnfollowed) {
        this.declared = FutureKind.of(type);
        this.expected = declared;
        this.canMake = FutureKind.canMake(type);
        this.wantsOwnFuture = wantsOwnFuture && canMake;
        this.onUnfollowed = onUnfollowed;
    }

    @Override
    public Outcome present(Call call, Pipeline pipeline) {
        FutureCall futures = new FutureCall(call, expected == null || !canMake);
        FUTURES.set(call, futures);
        Pending<Outcome> running = call.run(pipeline);
        if (!futures.awaitSource(running)) {
            call.cancel();
            futures.leaveToSource(running);
            return Outcome.CALLER_GAVE_UP;
        }
        Outcome atOnce = running.now();
        if (atOnce != null && (atOnce.isSynchronous() || futures.isUnfollowed(atOnce))) {
            return atOnce;
        }
        FutureCall.Source source = futures.source;
        if (source != null
                && (!wantsOwnFuture || call.method.gate.observing || (atOnce != null && atOnce == source.atOnce))) {
            if (atOnce == null || !canMake) {
                futures.leaveToSource(running);
            }
            return Outcome.of(Outcome.Kind.SUCCESS, source.future);
        }
        FutureKind known = source != null ? source.kind : expected;
        FutureKind kind = declared != null ? declared : basic(known);
        Future<?> own = kind.incomplete(source == null ? null : source.future);
        return own == null || (!canMake && atOnce != null && atOnce.isValue())
                ? requireNonNull(atOnce)
                : Outcome.of(Outcome.Kind.SUCCESS, futures.answerThrough(kind, own, running));
    }

    @Override
    public boolean follow(Object returned, Attempt attempt) {
        FutureCall futures = FUTURES.require(attempt.call);
        FutureKind kind = kindOf(returned);
        if (kind == null) {
            return declared == null
                    && returned instanceof Future
                    && followPlain((Future<?>) returned, attempt, futures);
        }
        if (expected != kind && attempt.isOfBody()) {
            expected = kind;
        }
        AsyncSource ending = attempt.source();
        if (!canMake) {
            ending.handedOver();
        }
        kind.whenDone(returned, futures.reportingTo(ending));
        FutureCall.Source source = new FutureCall.Source(returned, kind, ending.outcome());
        if (attempt.isOfBody() || !canMake || (declared == null && futures.source == null)) {
            futures.setSource(source);
        }
        attempt.cancellation().onCancel(() -> {
            if (canMake) {
                futures.stop(source);
            } else {
                futures.timedOut = source;
            }
            ending.cancelled();
        });
        return true;
    }

    @Override
    public boolean waitsFor(Call first, Call second) {
        FutureCall firsts = FUTURES.get(first);
        FutureCall.Source source = firsts == null ? null : firsts.source;
        Future<?> own = FUTURES.require(second).own;
        return source != null
                && own instanceof CompletableFuture
                && FutureGraph.dependsOn(source.future, (CompletableFuture<?>) own);
    }

    /** The kind of its library's own interface, or else the JDK's. */
    private static FutureKind basic(@Nullable FutureKind kind) {
        return requireNonNull(FutureKind.of(kind == null ? CompletionStage.class : kind.family()));
    }

    private @Nullable FutureKind kindOf(Object returned) {
        if (declared != null) {
            return declared.family().isInstance(returned) ? declared : null;
        }
        return returned instanceof Future ? FutureKind.of(returned.getClass()) : null;
    }

    /** Such a future goes to the caller untouched, unless that holds one of the agent's by now. Then a worker waits for it. */
    private boolean followPlain(Future<?> plain, Attempt attempt, FutureCall futures) {
        if (attempt.isOfBody() && reported.compareAndSet(false, true)) {
            onUnfollowed.accept(plain.getClass());
        }
        if (futures.isUnanswered()) {
            futures.unfollowed = plain;
            return false;
        }
        AsyncSource ending = attempt.source();
        FutureKind.Listener listener = futures.reportingTo(ending);
        attempt.call.method.scheduler.workers().execute(() -> Exemption.asApp(() -> FutureKind.read(plain, listener)));
        attempt.cancellation().onCancel(() -> {
            futures.stop(new FutureCall.Source(plain, basic(null), null));
            ending.cancelled();
        });
        return true;
    }
}
