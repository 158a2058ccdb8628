package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CircuitOpenException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.runner.RunnerException;

/** What each setting makes a call cost. Each benchmark has the name of its breaker. */
@State(Scope.Thread)
public class Features {
    private static final String HOST = "prices.example.com:8443";

    private final Client client = new Client();
    private final HttpRequest request =
            HttpRequest.newBuilder(URI.create("https://" + HOST + "/kettle")).build();

    public static void main(String[] arguments) throws RunnerException {
        Calls.print("1 thread", Calls.jmh("Features.", "benchmarks/features.yaml"));
    }

    @Benchmark
    public String timeWindow() {
        return client.timeWindow();
    }

    @Benchmark
    public String maxConcurrent() {
        return client.maxConcurrent();
    }

    @Benchmark
    public String observe() {
        return client.observe();
    }

    @Benchmark
    public String retry() {
        return client.retry();
    }

    @Benchmark
    public String timeout() {
        return client.timeout();
    }

    @Benchmark
    public String abandon() {
        return client.abandon();
    }

    @Benchmark
    public String lastGood() {
        return client.lastGood(HOST);
    }

    @Benchmark
    public String future() {
        return client.future().join();
    }

    @Benchmark
    public Response preset() throws IOException {
        return client.send(request);
    }

    @Benchmark
    public String rejectedWithKey() {
        return client.rejectedWithKey(HOST);
    }

    @Benchmark
    public Object rejectedAndThrown() {
        try {
            return client.rejectedAndThrown();
        } catch (CircuitOpenException | IllegalStateException rejectedOrFirstFailure) {
            return rejectedOrFirstFailure;
        }
    }

    @TearDown
    public void check(BenchmarkParams run) {
        String name = run.getBenchmark().substring(Features.class.getName().length() + 1);
        boolean keyed = name.equals("preset") || name.equals("rejectedWithKey");
        Dependency.checkCounted(
                keyed ? name + "[" + HOST + "]" : name,
                name.startsWith("rejected") ? BreakerSnapshot::rejectedCalls : BreakerSnapshot::successfulCalls);
    }

    public record Response(int statusCode) {}

    /** Like {@link Dependency}, it does next to nothing. */
    public static class Client {
        private String answer = "answer";
        private Response response = new Response(200);

        public String timeWindow() {
            return answer;
        }

        public String maxConcurrent() {
            return answer;
        }

        public String observe() {
            return answer;
        }

        public String retry() {
            return answer;
        }

        public String timeout() {
            return answer;
        }

        public String abandon() {
            return answer;
        }

        public String lastGood(String host) {
            return answer;
        }

        public CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(answer);
        }

        public Response send(HttpRequest request) throws IOException {
            return response;
        }

        public String rejectedWithKey(String host) {
            throw new IllegalStateException("down");
        }

        public String rejectedAndThrown() {
            throw new IllegalStateException("down");
        }

        public String fallback(String host) {
            return answer;
        }
    }
}
