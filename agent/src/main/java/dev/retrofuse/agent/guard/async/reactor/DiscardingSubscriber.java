package dev.retrofuse.agent.guard.async.reactor;

import dev.retrofuse.agent.guard.call.Outcome;
import java.util.function.Consumer;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Stands between {@code Mono.create} and the app's subscriber. That operator drops a value which comes just after a cancel,
 * where it should discard it, so the app's {@code doOnDiscard} hook could not free it.
 */
final class DiscardingSubscriber implements CoreSubscriber<Object> {
    /** Where Reactor looks for a hook for dropped values. Its constant is not public, and the sources do not see this one. */
    private static final String ON_NEXT_DROPPED = "reactor.onNextDropped.local";

    private final CoreSubscriber<? super Object> subscriber;

    DiscardingSubscriber(CoreSubscriber<? super Object> subscriber) {
        this.subscriber = subscriber;
    }

    @Override
    public Context currentContext() {
        Consumer<Object> discard = this::discard;
        return subscriber.currentContext().put(ON_NEXT_DROPPED, discard);
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        subscriber.onSubscribe(subscription);
    }

    @Override
    public void onNext(Object value) {
        subscriber.onNext(value);
    }

    @Override
    public void onError(Throwable error) {
        subscriber.onError(error);
    }

    @Override
    public void onComplete() {
        subscriber.onComplete();
    }

    private void discard(Object value) {
        Operators.onDiscard(value, subscriber.currentContext());
        Outcome.of(Outcome.Kind.SUCCESS, value).discard();
    }
}
