package dev.retrofuse.agent.guard.async.reactor;

import dev.retrofuse.agent.guard.call.Assembly;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Frame;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Makes each subscription a call of its own, so that a publisher that nobody subscribes to holds nothing. */
abstract class ReactorAdapter implements AsyncAdapter {
    static final Attribute<Subscriber> SUBSCRIBER = new Attribute<>();

    /** A publisher of this adapter's type that starts a call for each subscriber. */
    abstract Publisher<?> guarded(Subscriptions subscriptions);

    @Override
    public final Outcome present(Call call, Pipeline pipeline) {
        Assembly assembly = Assembly.of(call, pipeline);
        if (assembly != null && assembly.outcome.value() == null) {
            Outcome ran = assembly.outcome;
            if (!(ran.callsForFallback() && pipeline.canRecover())) {
                return ran;
            }
        }
        return Outcome.of(Outcome.Kind.SUCCESS, guarded(new Subscriptions(call, pipeline, assembly)));
    }

    /** Where the app has Reactor carry thread-locals, {@code contextWrite} is what restores them. */
    @Override
    public final Pending<Outcome> inContext(Call call, Supplier<Pending<Outcome>> work) {
        Subscriber subscriber = SUBSCRIBER.get(call);
        if (subscriber == null || subscriber.thread.equals(Thread.currentThread())) {
            return work.get();
        }
        Promise<Outcome> ran = new Promise<>();
        Mono.fromRunnable(() -> ran.completeWith(work))
                .contextWrite(subscriber.context)
                .subscribe();
        return ran;
    }

    /** The error to signal; null for a value. A subscriber cannot be handed the null that the body returned. */
    static @Nullable Throwable errorOf(Call call, Outcome outcome) {
        return !outcome.isValue() ? call.exceptionOf(outcome) : outcome.isSynchronous() ? returnedNull() : null;
    }

    private static Throwable returnedNull() {
        return new NullPointerException("the protected method returned null rather than a publisher");
    }

    /** What the subscriptions to one returned publisher have in common. */
    static final class Subscriptions {
        final Pipeline pipeline;
        private final Call original;
        private final @Nullable Assembly assembly;

        Subscriptions(Call original, Pipeline pipeline, @Nullable Assembly assembly) {
            this.original = original;
            this.pipeline = pipeline;
            this.assembly = assembly;
        }

        /** What the body returned, if it has run. */
        @Nullable
        Object assembled() {
            return assembly == null ? null : assembly.outcome.value();
        }

        Call newCall(ContextView context) {
            CallScope inContext = context.getOrDefault(CallScope.class, null);
            Call call = original.again(inContext != null ? inContext : Frame.currentScope());
            if (assembly != null) {
                assembly.prepare(call);
            }
            return call;
        }

        /** For a subscription that is inside a call of the same rule and key. */
        Publisher<?> unguarded(Call call) {
            try {
                Publisher<?> body = (Publisher<?>) (assembled() != null ? assembled() : call.invokeUnguarded());
                return body == null ? Mono.error(returnedNull()) : body;
            } catch (Throwable thrown) {
                return Mono.error(thrown);
            }
        }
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
