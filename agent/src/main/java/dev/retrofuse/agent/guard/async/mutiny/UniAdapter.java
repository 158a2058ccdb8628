package dev.retrofuse.agent.guard.async.mutiny;

import dev.retrofuse.agent.guard.async.DirectSink;
import dev.retrofuse.agent.guard.async.Downstream;
import dev.retrofuse.agent.guard.async.LazyAdapter;
import dev.retrofuse.agent.guard.async.Subscriptions;
import dev.retrofuse.agent.guard.async.Upstream;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import org.jspecify.annotations.Nullable;

/** Mutiny's {@code Uni}. */
public final class UniAdapter extends LazyAdapter {
    public UniAdapter() {
        super(Uni.class);
    }

    @Override
    protected Object guarded(Subscriptions subscriptions) {
        return Infrastructure.onUniCreation(new AbstractUni<Object>() {
            @Override
            public void subscribe(UniSubscriber<? super Object> subscriber) {
                Downstream downstream = subscriptions.open(
                        DirectSink.ofValue(subscriber::onItem, subscriber::onFailure, Contexts.of(subscriber)));
                subscriber.onSubscribe(downstream::cancel);
                downstream.start();
            }
        });
    }

    @Override
    protected void subscribe(Object source, Upstream upstream) {
        ((Uni<?>) source).subscribe().withSubscriber(new Source(upstream));
    }

    private static final class Source implements UniSubscriber<Object> {
        private final Upstream upstream;

        Source(Upstream upstream) {
            this.upstream = upstream;
        }

        @Override
        public Context context() {
            Object context = upstream.context();
            return context == null ? Context.empty() : (Context) context;
        }

        @Override
        public void onSubscribe(UniSubscription subscription) {
            upstream.onSubscribe(subscription::cancel);
        }

        @Override
        public void onItem(@Nullable Object value) {
            upstream.onItem(value);
        }

        @Override
        public void onFailure(Throwable error) {
            upstream.onError(error);
        }
    }
}
