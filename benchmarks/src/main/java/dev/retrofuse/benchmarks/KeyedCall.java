package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerSnapshot;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A healthy call with a breaker for each of 8 hosts, and a slow-call limit of a minute, as Resilience4j has by default. */
@State(Scope.Thread)
public class KeyedCall {
    private final Dependency dependency = new Dependency();
    private final Supplier<String> body = dependency::bare;
    private final CircuitBreakerRegistry registry = CircuitBreakerRegistry.ofDefaults();
    private final String[] hosts =
            IntStream.range(0, 8).mapToObj(i -> "host" + i + ".example.com").toArray(String[]::new);
    private int next;

    @Benchmark
    public String retrofuse() {
        return dependency.keyed(hosts[next++ & 7]);
    }

    @Benchmark
    public String resilience4j() {
        return registry.circuitBreaker(hosts[next++ & 7]).executeSupplier(body);
    }

    @TearDown
    public void check(BenchmarkParams run) {
        if (run.getBenchmark().endsWith(".retrofuse")) {
            Dependency.checkCounted("hosts[" + hosts[0] + "]", BreakerSnapshot::successfulCalls);
        }
    }
}
