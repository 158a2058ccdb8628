package dev.retrofuse.agent.guard.async.reactor;

import dev.retrofuse.agent.guard.async.Downstream;
import dev.retrofuse.agent.guard.async.LazyAdapter;
import dev.retrofuse.agent.guard.async.Subscriptions;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.util.context.Context;

/** Reactor's {@code Flux}. */
public final class FluxAdapter extends ReactorAdapter implements LazyAdapter.Streaming {
    public FluxAdapter() {
        super(Publisher.class);
    }

    @Override
    protected Object guarded(Subscriptions subscriptions) {
        return new Flux<Object>() {
            @Override
            public void subscribe(CoreSubscriber<? super Object> subscriber) {
                Flux.create(sink -> {
                            Downstream downstream = new ToFlux(sink, subscriber.currentContext()).open(subscriptions);
                            sink.onCancel(downstream::cancel);
                            sink.onRequest(downstream::request);
                            downstream.start();
                        })
                        .subscribe(subscriber);
            }
        };
    }

    @Override
    public Object streamOf(Iterable<?> items) {
        return Flux.fromIterable(items);
    }

    private static final class ToFlux extends ContextSink {
        private final FluxSink<Object> sink;

        ToFlux(FluxSink<Object> sink, Context context) {
            super(context);
            this.sink = sink;
        }

        @Override
        public void next(Object item) {
            sink.next(item);
        }

        @Override
        public void complete(@Nullable Object none) {
            sink.complete();
        }

        @Override
        public void fail(Throwable error) {
            sink.error(error);
        }
    }
}
