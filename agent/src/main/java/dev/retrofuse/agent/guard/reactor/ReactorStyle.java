package dev.retrofuse.agent.guard.reactor;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.Assembly;
import dev.retrofuse.agent.guard.AsyncStyle;
import dev.retrofuse.agent.guard.Call;
import dev.retrofuse.agent.guard.Mark;
import dev.retrofuse.agent.guard.Outcome;
import dev.retrofuse.agent.guard.Pending;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Makes each subscription a call of its own, so that a publisher that nobody subscribes to holds nothing. */
abstract class ReactorStyle implements AsyncStyle {
    /**
     * A publisher of this style's type that starts a {@link #subscription} for each subscriber.
     *
     * @param assembled what the body returned, if it has run
     */
    abstract Publisher<?> guarded(Call call, @Nullable Object assembled);

    @Override
    public final @Nullable Object present(Call call) throws Throwable {
        Assembly assembly = call.assemble();
        if (assembly == null || call.canRecoverFrom(assembly.outcome)) {
            return guarded(call, null);
        }
        if (!assembly.outcome.isValue()) {
            throw call.exceptionOf(assembly.outcome);
        }
        Object assembled = assembly.outcome.value();
        return assembled == null ? null : guarded(call, assembled);
    }

    /** Where the app has Reactor carry thread-locals, {@code contextWrite} is what restores them. */
    @Override
    public final Pending inContext(Call call, Supplier<Pending> work) {
        Subscriber subscriber = (Subscriber) requireNonNull(call.attachment);
        if (subscriber.thread == Thread.currentThread()) {
            return work.get();
        }
        AtomicReference<@Nullable Pending> started = new AtomicReference<>();
        Mono.fromRunnable(() -> started.set(work.get()))
                .contextWrite(subscriber.context)
                .subscribe();
        return requireNonNull(started.get());
    }

    static Call subscription(Call assembly, ContextView context) {
        return assembly.forSubscription(context.getOrDefault(Mark.class, null));
    }

    /** For a subscription that is inside a call of the same rule and key. */
    static Publisher<?> unguarded(Call call, @Nullable Object assembled) {
        try {
            Publisher<?> body = (Publisher<?>) (assembled != null ? assembled : call.invokeBody());
            return body == null ? Mono.error(returnedNull()) : body;
        } catch (Throwable thrown) {
            return Mono.error(thrown);
        }
    }

    /** The error to signal; null for a value. A subscriber cannot be handed the null that the body returned. */
    static @Nullable Throwable errorOf(Call call, Outcome outcome) {
        return !outcome.isValue() ? call.exceptionOf(outcome) : outcome.isBare() ? returnedNull() : null;
    }

    private static Throwable returnedNull() {
        return new NullPointerException("the protected method returned null rather than a publisher");
    }

    /** Where a subscription came from. */
    static class Subscriber {
        final Thread thread = Thread.currentThread();
        final Context context;

        Subscriber(ContextView context) {
            this.context = Context.of(context);
        }
    }
}
