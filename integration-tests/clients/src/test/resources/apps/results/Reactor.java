import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

public class Reactor {
    static Mono<String> task(Shape shape) {
        return Mono.create(sink -> sink.onCancel(shape.work(sink::success, sink::error)::run));
    }

    static CompletableFuture<String> follow(Flux<String> items) {
        Results.Items result = new Results.Items();
        return Shape.onCancel(result, items.subscribe(result::add, result::completeExceptionally, result::end)::dispose);
    }

    public static class MonoValue extends Shape {
        private volatile String user;

        public Mono<String> fetch() {
            return new Mono<String>() {
                public void subscribe(CoreSubscriber<? super String> subscriber) {
                    user = subscriber.currentContext().getOrDefault("user", "nobody");
                    task(MonoValue.this).subscribe(subscriber);
                }
            };
        }

        Mono<String> replica() {
            return Mono.just("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch().flux());
        }

        /** The subscriber's context reaches the source. */
        Object ownPromise() {
            fetch().subscribeWith(new BaseSubscriber<String>() {
                public Context currentContext() {
                    return Context.of("user", "ann");
                }
            }).cancel();
            return user.equals("ann");
        }
    }

    public static class FluxStream extends Shape {
        public Flux<String> fetch() {
            return task(this).flux();
        }

        Flux<String> replica() {
            return Flux.just("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch());
        }

        /** A fallback's items come only as they are asked for. */
        Object ownPromise() {
            StringBuilder items = new StringBuilder();
            BaseSubscriber<String> slow = fetch().subscribeWith(new BaseSubscriber<String>() {
                protected void hookOnSubscribe(Subscription subscription) {
                    request(1);
                }

                protected void hookOnNext(String item) {
                    items.append(item);
                }
            });
            latest().completeExceptionally(new IOException());
            items.append('|');
            slow.request(1);
            return items.toString().equals("a|b");
        }
    }
}
