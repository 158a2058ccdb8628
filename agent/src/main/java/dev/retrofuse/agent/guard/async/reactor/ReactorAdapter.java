package dev.retrofuse.agent.guard.async.reactor;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.async.Downstream;
import dev.retrofuse.agent.guard.async.LazyAdapter;
import dev.retrofuse.agent.guard.async.Sink;
import dev.retrofuse.agent.guard.async.Subscriptions;
import dev.retrofuse.agent.guard.async.Upstream;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Carries the subscriber's {@code Context} to each source, and with it the calls that the source is inside. */
abstract class ReactorAdapter extends LazyAdapter {
    /** From Reactor 3.4 on. An older one carries no thread-locals either. */
    private static final boolean HAS_CONTEXT_WRITE =
            ClassFiles.supertype(Context.class, "reactor.util.context.ContextView") != null;

    ReactorAdapter(Class<?> sourceType) {
        super(sourceType);
    }

    @Override
    protected final void subscribe(Object source, Upstream upstream) {
        ((Publisher<?>) source).subscribe(new Source(upstream));
    }

    @Override
    public final Pending<Outcome> inContext(Call call, Supplier<Pending<Outcome>> work) {
        Object context = HAS_CONTEXT_WRITE ? Downstream.contextLeftBehind(call) : null;
        if (context == null) {
            return work.get();
        }
        Promise<Outcome> ran = new Promise<>();
        ThreadLocals.runWith((Context) context, () -> ran.completeWith(work));
        return ran;
    }

    abstract static class ContextSink implements Sink {
        private final Context context;

        ContextSink(Context context) {
            this.context = context;
        }

        final Downstream open(Subscriptions subscriptions) {
            return subscriptions.open(this, context.getOrDefault(CallScope.class, null));
        }

        @Override
        public final void discard(Object unused) {
            Operators.onDiscard(unused, context);
        }

        @Override
        public final Object context() {
            return context;
        }
    }

    /** A class of its own, since it cannot be verified against a Reactor that has no {@code ContextView}. */
    private static final class ThreadLocals {
        /** Where the app has Reactor carry thread-locals, {@code contextWrite} is what restores them. */
        static void runWith(Context context, Runnable work) {
            Mono.fromRunnable(work).contextWrite(context).subscribe();
        }
    }

    private static final class Source extends BaseSubscriber<Object> {
        private final Upstream upstream;
        private final Context context;

        Source(Upstream upstream) {
            this.upstream = upstream;
            Context subscribers = (Context) requireNonNull(upstream.context());
            CallScope scope = upstream.scope();
            this.context = scope == null ? subscribers : subscribers.put(CallScope.class, scope);
        }

        @Override
        public Context currentContext() {
            return context;
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            upstream.onSubscribe(this::cancel, this::request);
        }

        @Override
        protected void hookOnNext(Object item) {
            upstream.onItem(item);
        }

        @Override
        protected void hookOnComplete() {
            upstream.onComplete();
        }

        @Override
        protected void hookOnError(Throwable error) {
            upstream.onError(error);
        }
    }
}
