package dev.retrofuse.agent.guard.async.reactor;

import dev.retrofuse.agent.guard.async.Downstream;
import dev.retrofuse.agent.guard.async.Subscriptions;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.context.Context;

/** Reactor's {@code Mono}. */
public final class MonoAdapter extends ReactorAdapter {
    public MonoAdapter() {
        super(Mono.class);
    }

    @Override
    protected Object guarded(Subscriptions subscriptions) {
        // A subclass, since no operator that reads the context is in every version of Reactor.
        Mono<Object> guarded = new Mono<Object>() {
            @Override
            public void subscribe(CoreSubscriber<? super Object> subscriber) {
                Mono.create(sink -> {
                            Downstream downstream = new ToMono(sink, subscriber.currentContext()).open(subscriptions);
                            sink.onCancel(downstream::cancel);
                            downstream.start();
                        })
                        .subscribe(new DiscardingSubscriber(subscriber));
            }
        };
        return subscriptions.assembled() instanceof Callable ? new ImmediateMono(guarded) : guarded;
    }

    private static final class ToMono extends ContextSink {
        private final MonoSink<Object> sink;

        ToMono(MonoSink<Object> sink, Context context) {
            super(context);
            this.sink = sink;
        }

        @Override
        public void complete(@Nullable Object value) {
            if (value == null) {
                sink.success();
            } else {
                sink.success(value);
            }
        }

        @Override
        public void fail(Throwable error) {
            sink.error(error);
        }
    }
}
