package dev.retrofuse.agent.guard.async.streams;

import dev.retrofuse.agent.guard.async.DirectSink;
import dev.retrofuse.agent.guard.async.Downstream;
import dev.retrofuse.agent.guard.async.Subscriptions;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Passes a subscriber's requests and its cancellation to the agent. */
public final class DownstreamSubscription implements Subscription {
    private final Downstream downstream;

    private DownstreamSubscription(Downstream downstream) {
        this.downstream = downstream;
    }

    public static void start(Subscriptions subscriptions, Subscriber<Object> subscriber, @Nullable Object context) {
        Downstream downstream = subscriptions.open(
                DirectSink.ofStream(subscriber::onNext, subscriber::onComplete, subscriber::onError, context));
        subscriber.onSubscribe(new DownstreamSubscription(downstream));
        downstream.start();
    }

    @Override
    public void request(long more) {
        downstream.request(more);
    }

    @Override
    public void cancel() {
        downstream.cancel();
    }
}
