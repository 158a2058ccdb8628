package dev.retrofuse.agent.guard.async.mutiny;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.async.LazyAdapter;
import dev.retrofuse.agent.guard.async.Subscriptions;
import dev.retrofuse.agent.guard.async.Upstream;
import dev.retrofuse.agent.guard.async.streams.DownstreamSubscription;
import dev.retrofuse.agent.guard.async.streams.UpstreamSubscriber;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractMulti;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import org.reactivestreams.Publisher;

/** Mutiny's {@code Multi}. */
public final class MultiAdapter extends LazyAdapter implements LazyAdapter.Streaming {
    public MultiAdapter() {
        super(Multi.class);
    }

    @Override
    protected Object guarded(Subscriptions subscriptions) {
        return Infrastructure.onMultiCreation(new AbstractMulti<Object>() {
            @Override
            public void subscribe(MultiSubscriber<? super Object> subscriber) {
                DownstreamSubscription.start(subscriptions, subscriber, Contexts.of(subscriber));
            }
        });
    }

    @Override
    protected void subscribe(Object source, Upstream upstream) {
        ((Publisher<?>) source)
                .subscribe(upstream.context() == null ? new UpstreamSubscriber(upstream) : WithContext.of(upstream));
    }

    @Override
    public Object streamOf(Iterable<?> items) {
        return Multi.createFrom().iterable(items);
    }

    private static final class WithContext extends UpstreamSubscriber implements ContextSupport {
        private WithContext(Upstream upstream) {
            super(upstream);
        }

        /** Its type is the superclass, or the verifier would load this one under a Mutiny that has no contexts. */
        static UpstreamSubscriber of(Upstream upstream) {
            return new WithContext(upstream);
        }

        @Override
        public Context context() {
            return (Context) requireNonNull(upstream.context());
        }
    }
}
