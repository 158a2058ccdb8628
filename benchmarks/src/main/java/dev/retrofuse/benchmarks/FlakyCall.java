package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerSnapshot;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** One call in a hundred fails, so the window of 100 calls is never clean and the breaker never opens. */
@State(Scope.Benchmark)
public class FlakyCall {
    private final Dependency dependency = new Dependency();
    private final Function<Boolean, String> guarded =
            CircuitBreaker.decorateFunction(CircuitBreaker.ofDefaults("flaky"), dependency::bareFlaky);

    @Benchmark
    public Object retrofuse(Turn turn) {
        try {
            return dependency.flaky(turn.fails());
        } catch (IllegalStateException failure) {
            return failure;
        }
    }

    @Benchmark
    public Object resilience4j(Turn turn) {
        try {
            return guarded.apply(turn.fails());
        } catch (IllegalStateException failure) {
            return failure;
        }
    }

    @TearDown
    public void check(BenchmarkParams run) {
        if (run.getBenchmark().endsWith(".retrofuse")) {
            Dependency.checkCounted("flaky", BreakerSnapshot::failedCalls);
        }
    }

    @State(Scope.Thread)
    public static class Turn {
        private int calls;

        boolean fails() {
            calls = (calls + 1) % 100;
            return calls == 0;
        }
    }
}
