import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** The test makes RxJava 2's app from this one. */
public class Rx3 {
    static Single<String> task(Shape shape) {
        return Single.create(emitter -> emitter.setCancellable(shape.work(emitter::onSuccess, emitter::onError)::run));
    }

    static CompletableFuture<String> follow(Observable<String> items) {
        Results.Items result = new Results.Items();
        return Shape.onCancel(result, items.subscribe(result::add, result::completeExceptionally, result::end)::dispose);
    }

    public static class SingleValue extends Shape {
        public Single<String> fetch() {
            return task(this);
        }

        Single<String> replica() {
            return Single.just("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch().toObservable());
        }

        /** Each subscription does the work, and nothing else does. */
        Object ownPromise() {
            Single<String> result = fetch();
            boolean idle = sources.isEmpty();
            result.subscribe().dispose();
            result.subscribe().dispose();
            return idle && sources.size() == 2;
        }
    }

    public static class MaybeValue extends Shape {
        public Maybe<String> fetch() {
            return task(this).filter(value -> !value.isEmpty());
        }

        Maybe<String> replica() {
            return Maybe.just("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch().toObservable());
        }

        /** Having no value is no failure. */
        Object ownPromise() {
            CompletableFuture<String> result = call();
            latest().complete("");
            return result.join().isEmpty();
        }
    }

    public static class CompletableDone extends Shape {
        public Completable fetch() {
            return task(this).toObservable().ignoreElements();
        }

        Completable replica() {
            return Completable.complete();
        }

        CompletableFuture<String> call() {
            return follow(fetch().<String>toObservable());
        }
    }

    public static class ObservableStream extends Shape {
        private Observable<String> first = Observable.empty();

        public Observable<String> fetch() {
            return first.concatWith(task(this).toObservable());
        }

        Observable<String> replica() {
            return Observable.just("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch());
        }

        /** No fallback follows an item, and an endless source on this very thread can be stopped. */
        Object ownPromise() {
            first = Observable.just("item");
            CompletableFuture<String> broken = call();
            latest().completeExceptionally(new IOException());
            first = Observable.just("item").repeat();
            long taken = fetch().take(3).count().blockingGet();
            first = Observable.empty();
            return broken.isCompletedExceptionally() && taken == 3;
        }
    }

    public static class FlowableStream extends Shape {
        public Flowable<String> fetch() {
            return task(this).toObservable().toFlowable(BackpressureStrategy.BUFFER);
        }

        Flowable<String> replica() {
            return Flowable.just("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch().toObservable());
        }

        /** A fallback's items come only as they are asked for. */
        Object ownPromise() {
            TestSubscriber<String> slow = fetch().test(1);
            latest().completeExceptionally(new IOException());
            slow.assertValues("a").assertNotComplete().request(1);
            slow.assertResult("a", "b");
            return true;
        }
    }
}
