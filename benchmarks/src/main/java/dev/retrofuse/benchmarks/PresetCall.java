package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerSnapshot;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * A healthy call as a preset makes it: to one of 8 hosts that each have a breaker, with its status judged, and protected
 * from hangs. For Retrofuse that is {@code jdk-httpclient} on auto, and for Resilience4j a breaker inside a bulkhead.
 */
@State(Scope.Thread)
public class PresetCall {
    /** Its default of 25 calls would refuse some of {@link VirtualCall}'s. */
    private static final BulkheadRegistry BULKHEADS = BulkheadRegistry.of(
            BulkheadConfig.custom().maxConcurrentCalls(VirtualCall.AT_ONCE).build());

    private static final CircuitBreakerRegistry BREAKERS = CircuitBreakerRegistry.of(CircuitBreakerConfig.custom()
            .recordResult(result -> ((Response) result).statusCode() == 429 || ((Response) result).statusCode() >= 500)
            .build());

    private final Client client = new Client();
    private final HttpRequest[] requests = IntStream.range(0, 8)
            .mapToObj(i -> HttpRequest.newBuilder(URI.create("https://host" + i + ".example.com/kettle"))
                    .build())
            .toArray(HttpRequest[]::new);
    private int next;

    @Benchmark
    public Response retrofuse() throws IOException {
        return client.send(nextRequest());
    }

    @Benchmark
    public Response resilience4j() {
        HttpRequest request = nextRequest();
        String host = request.uri().getRawAuthority();
        CircuitBreaker breaker = BREAKERS.circuitBreaker(host);
        Bulkhead bulkhead = BULKHEADS.bulkhead(host);
        return bulkhead.executeSupplier(() -> breaker.executeSupplier(() -> client.bare(request)));
    }

    @TearDown
    public void check(BenchmarkParams run) {
        if (run.getBenchmark().endsWith(".retrofuse")) {
            Dependency.checkCounted("hosts[host0.example.com]", BreakerSnapshot::successfulCalls);
        }
    }

    Response bare() {
        return client.bare(nextRequest());
    }

    private HttpRequest nextRequest() {
        return requests[next++ & 7];
    }

    public record Response(int statusCode) {}

    /** Like {@link Dependency}, it does next to nothing. */
    public static class Client {
        private Response response = new Response(200);

        public Response send(HttpRequest request) throws IOException {
            return response;
        }

        public Response bare(HttpRequest request) {
            return response;
        }
    }
}
