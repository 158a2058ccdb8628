import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.springframework.util.concurrent.ListenableFuture;
import org.springframework.util.concurrent.SettableListenableFuture;

@SuppressWarnings({"deprecation", "removal"})
public class Spring {
    static ListenableFuture<String> task(Shape shape) {
        SettableListenableFuture<String> task = new SettableListenableFuture<>();
        Runnable cancel = shape.work(task::set, task::setException);
        task.addCallback(value -> {}, error -> cancel.run());
        return task;
    }

    static ListenableFuture<String> ready() {
        SettableListenableFuture<String> ready = new SettableListenableFuture<>();
        ready.set("replica");
        return ready;
    }

    static CompletableFuture<String> follow(ListenableFuture<String> future) {
        CompletableFuture<String> result = new CompletableFuture<>();
        future.addCallback(result::complete, result::completeExceptionally);
        return Shape.onCancel(result, () -> future.cancel(true));
    }

    public static class ListenableValue extends Shape {
        public ListenableFuture<String> fetch() {
            return task(this);
        }

        ListenableFuture<String> replica() {
            return ready();
        }

        CompletableFuture<String> call() {
            return follow(fetch());
        }
    }

    public static class BareValue extends Shape {
        public Future<String> fetch() {
            return task(this);
        }

        Future<String> replica() {
            return ready();
        }

        CompletableFuture<String> call() {
            return follow((ListenableFuture<String>) fetch());
        }
    }
}
