package dev.retrofuse.agent.guard.async.streams;

import dev.retrofuse.agent.guard.async.Upstream;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Passes a publisher's signals to the agent. */
public class UpstreamSubscriber implements Subscriber<Object> {
    protected final Upstream upstream;

    public UpstreamSubscriber(Upstream upstream) {
        this.upstream = upstream;
    }

    @Override
    public final void onSubscribe(Subscription subscription) {
        upstream.onSubscribe(subscription::cancel, subscription::request);
    }

    @Override
    public final void onNext(Object item) {
        upstream.onItem(item);
    }

    @Override
    public final void onComplete() {
        upstream.onComplete();
    }

    @Override
    public final void onError(Throwable error) {
        upstream.onError(error);
    }
}
