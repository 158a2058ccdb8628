import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** One async type. A subclass has the protected method, fetch, and a fallback of the same type, replica. */
public abstract class Shape {
    final BlockingQueue<CompletableFuture<String>> sources = new LinkedBlockingQueue<>();

    /** Calls fetch, and follows its result as an app would. */
    abstract CompletableFuture<String> call();

    /** Runs under a rule whose fallback is a value. */
    Object ownPromise() throws Exception {
        return true;
    }

    CompletableFuture<String> latest() {
        return sources.remove();
    }

    /** Starts work that the test will end, and returns the way to cancel it. */
    Runnable work(Consumer<String> onValue, Consumer<Throwable> onError) {
        CompletableFuture<String> source = new CompletableFuture<>();
        source.whenComplete((value, error) -> {
            if (error == null) {
                onValue.accept(value);
            } else if (!source.isCancelled()) {
                onError.accept(error);
            }
        });
        sources.add(source);
        return () -> source.cancel(true);
    }

    static CompletableFuture<String> onCancel(CompletableFuture<String> result, Runnable cancel) {
        result.whenComplete((value, error) -> {
            if (result.isCancelled()) {
                cancel.run();
            }
        });
        return result;
    }
}
