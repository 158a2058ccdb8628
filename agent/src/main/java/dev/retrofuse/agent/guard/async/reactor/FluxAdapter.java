package dev.retrofuse.agent.guard.async.reactor;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** A {@code Flux} is judged by how it ends. Its items pass straight through, at the pace that the subscriber sets. */
public final class FluxAdapter extends ReactorAdapter {
    @Override
    Publisher<?> guarded(Subscriptions subscriptions) {
        return Flux.deferContextual(context -> {
            Call call = subscriptions.newCall(context);
            return call.isNested()
                    ? Flux.<Object>from(subscriptions.unguarded(call))
                    : Flux.<Object>create(sink -> {
                        Downstream downstream = new Downstream(sink, context);
                        SUBSCRIBER.set(call, downstream);
                        sink.onCancel(call::cancel);
                        sink.onRequest(downstream::request);
                        call.start(subscriptions.pipeline, outcome -> deliver(call, outcome, sink));
                    });
        });
    }

    private static void deliver(Call call, Outcome outcome, FluxSink<Object> sink) {
        if (call.isCancelled()) {
            return;
        }
        Throwable error = errorOf(call, outcome);
        Object plain = outcome.value();
        Exemption.asApp(() -> {
            if (error != null) {
                sink.error(error);
                return;
            }
            if (plain instanceof Iterable) {
                ((Iterable<?>) plain).forEach(sink::next);
            } else if (plain != null) {
                sink.next(plain);
            }
            sink.complete();
        });
    }

    @Override
    public boolean follow(Object returned, Attempt attempt) {
        if (!(returned instanceof Publisher)) {
            return false;
        }
        Source source = new Source(attempt, (Downstream) SUBSCRIBER.require(attempt.call));
        attempt.cancellation().onCancel(source::stop);
        attempt.source().inside(() -> ((Publisher<?>) returned).subscribe(source));
        return true;
    }

    /** The subscriber's demand. Sources take over from each other only before any item, so each is owed all of it. */
    private static final class Downstream extends Subscriber {
        final FluxSink<Object> sink;
        private long requested;
        private @Nullable Source source;

        Downstream(FluxSink<Object> sink, ContextView context) {
            super(context);
            this.sink = sink;
        }

        void request(long more) {
            Source current;
            synchronized (this) {
                requested = Operators.addCap(requested, more);
                current = source;
            }
            if (current != null && more > 0) {
                current.request(more);
            }
        }

        void switchTo(Source next) {
            long owed;
            synchronized (this) {
                source = next;
                owed = requested;
            }
            if (owed > 0) {
                next.request(owed);
            }
        }
    }

    private static final class Source extends BaseSubscriber<Object> {
        private final Context context;
        private final Attempt attempt;
        private final Downstream downstream;
        private volatile boolean emitted;

        Source(Attempt attempt, Downstream downstream) {
            this.attempt = attempt;
            this.downstream = downstream;
            this.context = downstream.context.put(CallScope.class, attempt.sharedScope());
        }

        void stop() {
            if (emitted) {
                attempt.source().streamEnded();
            } else {
                attempt.source().cancelled();
            }
            Exemption.asApp(this::cancel);
        }

        @Override
        public Context currentContext() {
            return context;
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            if (!attempt.isCancelled()) {
                downstream.switchTo(this);
            }
        }

        @Override
        protected void hookOnNext(Object item) {
            if (emitted || attempt.source().streamResponded()) {
                emitted = true;
                attempt.source().outside(() -> downstream.sink.next(item));
            } else {
                Operators.onDiscard(item, downstream.context);
                stop();
            }
        }

        @Override
        protected void hookOnComplete() {
            attempt.source().streamEnded();
        }

        @Override
        protected void hookOnError(Throwable error) {
            attempt.source().failed(error);
        }
    }
}
