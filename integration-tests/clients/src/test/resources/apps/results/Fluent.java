import com.google.common.util.concurrent.FluentFuture;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import java.util.concurrent.CompletableFuture;

public class Fluent {
    public static class FutureValue extends Shape {
        public FluentFuture<String> fetch() {
            return FluentFuture.from(new Guava.Task(this));
        }

        ListenableFuture<String> replica() {
            return Futures.immediateFuture("replica");
        }

        CompletableFuture<String> call() {
            return Guava.follow(fetch());
        }
    }
}
