import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

public class Mutiny {
    static Uni<String> task(Shape shape) {
        return Uni.createFrom().emitter(emitter -> emitter.onTermination(shape.work(emitter::complete, emitter::fail)));
    }

    public static class UniValue extends Shape {
        public Uni<String> fetch() {
            return task(this);
        }

        Uni<String> replica() {
            return Uni.createFrom().item("replica");
        }

        CompletableFuture<String> call() {
            CompletableFuture<String> result = new CompletableFuture<>();
            return onCancel(result, fetch().subscribe().with(result::complete, result::completeExceptionally)::cancel);
        }

        /** Null is a value. */
        Object ownPromise() {
            CompletableFuture<String> result = call();
            latest().complete(null);
            return result.join() == null;
        }
    }

    public static class MultiStream extends Shape {
        public Multi<String> fetch() {
            return task(this).toMulti();
        }

        Multi<String> replica() {
            return Multi.createFrom().item("replica");
        }

        CompletableFuture<String> call() {
            Results.Items result = new Results.Items();
            return onCancel(
                    result, fetch().subscribe().with(result::add, result::completeExceptionally, result::end)::cancel);
        }

        /** A fallback's items come only as they are asked for. */
        Object ownPromise() {
            AssertSubscriber<String> slow = fetch().subscribe().withSubscriber(AssertSubscriber.create(1));
            latest().completeExceptionally(new IOException());
            slow.assertItems("a").assertNotTerminated().request(1).assertItems("a", "b").assertCompleted();
            return true;
        }
    }
}
