package dev.retrofuse.agent.guard.async.rxjava;

import dev.retrofuse.agent.guard.async.LazyAdapter;
import dev.retrofuse.agent.guard.async.Subscriptions;
import dev.retrofuse.agent.guard.async.Upstream;
import dev.retrofuse.agent.guard.async.streams.DownstreamSubscription;
import dev.retrofuse.agent.guard.async.streams.UpstreamSubscriber;
import io.reactivex.rxjava3.core.Flowable;
import org.reactivestreams.Publisher;

/** RxJava's {@code Flowable}. */
public final class FlowableAdapter extends LazyAdapter implements LazyAdapter.Streaming {
    public FlowableAdapter() {
        super(Publisher.class);
    }

    @Override
    protected Object guarded(Subscriptions subscriptions) {
        return Flowable.unsafeCreate(subscriber -> DownstreamSubscription.start(subscriptions, subscriber, null));
    }

    @Override
    protected void subscribe(Object source, Upstream upstream) {
        ((Publisher<?>) source).subscribe(new UpstreamSubscriber(upstream));
    }

    @Override
    public Object streamOf(Iterable<?> items) {
        return Flowable.fromIterable(items);
    }
}
