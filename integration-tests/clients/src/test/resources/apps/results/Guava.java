import com.google.common.util.concurrent.AbstractFuture;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

public class Guava {
    static final class Task extends AbstractFuture<String> {
        volatile boolean interrupted;

        Task(Shape shape) {
            Runnable cancel = shape.work(this::set, this::setException);
            addListener(() -> {
                if (isCancelled()) {
                    cancel.run();
                }
            }, Runnable::run);
        }

        @Override
        protected void interruptTask() {
            interrupted = true;
        }
    }

    static CompletableFuture<String> follow(ListenableFuture<String> future) {
        CompletableFuture<String> result = new CompletableFuture<>();
        future.addListener(() -> {
            try {
                result.complete(future.get());
            } catch (ExecutionException e) {
                result.completeExceptionally(e.getCause());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        }, Runnable::run);
        return Shape.onCancel(result, () -> future.cancel(true));
    }

    public static class ListenableValue extends Shape {
        private Task task;

        public ListenableFuture<String> fetch() {
            task = new Task(this);
            return task;
        }

        ListenableFuture<String> replica() {
            return Futures.immediateFuture("replica");
        }

        CompletableFuture<String> call() {
            return follow(fetch());
        }

        /** Only a caller that allows it has the task interrupted. */
        Object ownPromise() {
            fetch().cancel(false);
            boolean spared = task.isCancelled() && !task.interrupted;
            fetch().cancel(true);
            return spared && task.interrupted;
        }
    }

    public static class BareValue extends Shape {
        public Future<String> fetch() {
            return new Task(this);
        }

        Future<String> replica() {
            return Futures.immediateFuture("replica");
        }

        CompletableFuture<String> call() {
            return follow((ListenableFuture<String>) fetch());
        }
    }
}
