import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Plays the same calls on each async type. The number that stands for a port says which of -Dshapes is meant. */
public class Results {
    private final Shape shape;

    public Results(int index) throws Exception {
        shape = (Shape) Class.forName(System.getProperty("shapes").split(",")[index]).getConstructor().newInstance();
    }

    public Future<String> succeeds() {
        CompletableFuture<String> result = start();
        shape.latest().complete("fresh");
        return result;
    }

    public Future<String> fails() {
        CompletableFuture<String> result = start();
        shape.latest().completeExceptionally(new IOException("down"));
        return result;
    }

    public Future<String> failsOnce() throws Exception {
        Future<String> result = fails();
        shape.sources.poll(1, TimeUnit.MINUTES).complete("fresh");
        return result;
    }

    public Future<String> onlyCalls() {
        return start();
    }

    public boolean timesOut() throws Exception {
        CompletableFuture<String> result = start();
        String ending = result.handle((value, error) -> String.valueOf(error)).get();
        // On a busy machine the time can be up before any work has started.
        return ending.contains("CallTimeoutException") && shape.sources.stream().allMatch(Future::isCancelled);
    }

    public boolean cancelsItsSource() {
        start().cancel(true);
        return shape.latest().isCancelled();
    }

    /** What is particular to the type. */
    public Object keepsItsOwnPromise() throws Exception {
        shape.sources.clear();
        return shape.ownPromise();
    }

    private CompletableFuture<String> start() {
        shape.sources.clear();
        return shape.call();
    }

    /** Gathers a stream's items into one text. */
    public static final class Items extends CompletableFuture<String> {
        private final List<String> items = new ArrayList<>();

        public void add(String item) {
            items.add(item);
        }

        public void end() {
            complete(String.join(",", items));
        }
    }
}
