package dev.retrofuse.agent.guard.async.rxjava;

import dev.retrofuse.agent.guard.async.DirectSink;
import dev.retrofuse.agent.guard.async.Downstream;
import dev.retrofuse.agent.guard.async.LazyAdapter;
import dev.retrofuse.agent.guard.async.Sink;
import dev.retrofuse.agent.guard.async.Subscriptions;
import dev.retrofuse.agent.guard.async.Upstream;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.CompletableSource;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.MaybeSource;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.ObservableSource;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.core.SingleSource;
import io.reactivex.rxjava3.disposables.Disposable;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * RxJava's four types without backpressure. They are made with {@code unsafeCreate}, because an emitter sends an error
 * that races with its disposal to the thread's handler of uncaught exceptions.
 */
public abstract class ObserverAdapter extends LazyAdapter {
    private ObserverAdapter(Class<?> sourceType) {
        super(sourceType);
    }

    private static void start(Subscriptions subscriptions, Consumer<Disposable> onSubscribe, Sink sink) {
        Downstream downstream = subscriptions.open(sink);
        onSubscribe.accept(new Disposable() {
            @Override
            public void dispose() {
                downstream.cancel();
            }

            @Override
            public boolean isDisposed() {
                return downstream.isCancelled();
            }
        });
        downstream.start();
    }

    private static Sink valueOrElse(Consumer<Object> onValue, Runnable onEmpty, Consumer<Throwable> onError) {
        Consumer<@Nullable Object> either = value -> {
            if (value == null) {
                onEmpty.run();
            } else {
                onValue.accept(value);
            }
        };
        return DirectSink.ofValue(either, onError, null);
    }

    public static final class OfSingle extends ObserverAdapter {
        public OfSingle() {
            super(SingleSource.class);
        }

        @Override
        protected Object guarded(Subscriptions subscriptions) {
            return Single.unsafeCreate(observer -> {
                Runnable onEmpty = () -> observer.onError(
                        new NoSuchElementException("a fallback gave null, which a Single cannot hold"));
                start(
                        subscriptions,
                        observer::onSubscribe,
                        valueOrElse(observer::onSuccess, onEmpty, observer::onError));
            });
        }

        @Override
        protected void subscribe(Object source, Upstream upstream) {
            ((SingleSource<?>) source).subscribe(new Source(upstream));
        }
    }

    public static final class OfMaybe extends ObserverAdapter {
        public OfMaybe() {
            super(MaybeSource.class);
        }

        @Override
        protected Object guarded(Subscriptions subscriptions) {
            return Maybe.unsafeCreate(observer -> start(
                    subscriptions,
                    observer::onSubscribe,
                    valueOrElse(observer::onSuccess, observer::onComplete, observer::onError)));
        }

        @Override
        protected void subscribe(Object source, Upstream upstream) {
            ((MaybeSource<?>) source).subscribe(new Source(upstream));
        }
    }

    public static final class OfCompletable extends ObserverAdapter {
        public OfCompletable() {
            super(CompletableSource.class);
        }

        @Override
        protected Object guarded(Subscriptions subscriptions) {
            return Completable.unsafeCreate(observer -> start(
                    subscriptions,
                    observer::onSubscribe,
                    DirectSink.ofValue(none -> observer.onComplete(), observer::onError, null)));
        }

        @Override
        protected void subscribe(Object source, Upstream upstream) {
            ((CompletableSource) source).subscribe(new Source(upstream));
        }
    }

    public static final class OfObservable extends ObserverAdapter implements Streaming {
        public OfObservable() {
            super(ObservableSource.class);
        }

        @Override
        protected Object guarded(Subscriptions subscriptions) {
            return Observable.unsafeCreate(observer -> start(
                    subscriptions,
                    observer::onSubscribe,
                    DirectSink.ofStream(observer::onNext, observer::onComplete, observer::onError, null)));
        }

        @Override
        protected void subscribe(Object source, Upstream upstream) {
            ((ObservableSource<?>) source).subscribe(new Source(upstream));
        }

        @Override
        public Object streamOf(Iterable<?> items) {
            return Observable.fromIterable(items);
        }
    }

    private static final class Source
            implements SingleObserver<Object>, MaybeObserver<Object>, CompletableObserver, Observer<Object> {
        private final Upstream upstream;

        Source(Upstream upstream) {
            this.upstream = upstream;
        }

        @Override
        public void onSubscribe(Disposable subscription) {
            upstream.onSubscribe(subscription::dispose);
        }

        @Override
        public void onSuccess(Object value) {
            upstream.onItem(value);
        }

        @Override
        public void onNext(Object item) {
            upstream.onItem(item);
        }

        @Override
        public void onComplete() {
            upstream.onComplete();
        }

        @Override
        public void onError(Throwable error) {
            upstream.onError(error);
        }
    }
}
