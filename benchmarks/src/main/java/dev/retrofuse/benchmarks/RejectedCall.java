package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerSnapshot;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A call that an open breaker rejects and a fallback method answers. Only Retrofuse's fallback has a breaker too. */
@State(Scope.Benchmark)
public class RejectedCall {
    private final Dependency dependency = new Dependency();
    private final Supplier<String> withTraces = open(true);
    private final Supplier<String> withoutTraces = open(false);

    @Benchmark
    public String retrofuse() {
        return dependency.down();
    }

    @Benchmark
    public String resilience4j() {
        return recover(withTraces);
    }

    @Benchmark
    public String resilience4jWithoutStackTraces() {
        return recover(withoutTraces);
    }

    @TearDown
    public void check(BenchmarkParams run) {
        if (run.getBenchmark().endsWith(".retrofuse")) {
            Dependency.checkCounted("down", BreakerSnapshot::rejectedCalls);
        }
    }

    private String recover(Supplier<String> guarded) {
        try {
            return guarded.get();
        } catch (CallNotPermittedException rejected) {
            return dependency.fallback();
        }
    }

    private static Supplier<String> open(boolean stackTraces) {
        CircuitBreaker breaker = CircuitBreaker.of(
                "down",
                CircuitBreakerConfig.custom()
                        .waitDurationInOpenState(Duration.ofHours(1))
                        .writableStackTraceEnabled(stackTraces)
                        .build());
        breaker.transitionToOpenState();
        return breaker.decorateSupplier(new Dependency()::bare);
    }
}
