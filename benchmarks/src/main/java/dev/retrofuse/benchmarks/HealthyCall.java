package dev.retrofuse.benchmarks;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.function.CheckedSupplier;
import dev.retrofuse.BreakerSnapshot;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.smallrye.faulttolerance.api.TypedGuard;
import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A call that succeeds, through one breaker that opens at 50% of 100 calls. Each library is decorated once, up front. */
@State(Scope.Benchmark)
public class HealthyCall {
    private final Dependency dependency = new Dependency();

    @Benchmark
    public String bare() {
        return dependency.bare();
    }

    @Benchmark
    public String retrofuseConsecutive() {
        return dependency.consecutive();
    }

    @Benchmark
    public String retrofuseWindow() {
        return dependency.windowed();
    }

    @Benchmark
    public String retrofuseWindowAndSlowCall() {
        return dependency.timed();
    }

    @Benchmark
    public String resilience4j(Resilience4j library) {
        return library.guarded.get();
    }

    @Benchmark
    public String smallRye(SmallRye library) {
        return library.guarded.get();
    }

    @Benchmark
    public String failsafe(FailsafeLibrary library) {
        return library.executor.get(library.body);
    }

    @Benchmark
    public String sentinel(Sentinel library) throws BlockException {
        Entry entry = SphU.entry(library.resource);
        try {
            return dependency.bare();
        } finally {
            entry.exit();
        }
    }

    @TearDown
    public void check(BenchmarkParams run) {
        if (run.getBenchmark().endsWith("Window")) {
            Dependency.checkCounted("window", BreakerSnapshot::successfulCalls);
        } else if (run.getBenchmark().endsWith("SlowCall")) {
            Dependency.checkCounted("timed", BreakerSnapshot::successfulCalls);
        } else if (run.getBenchmark().endsWith("Consecutive")) {
            Dependency.checkCounted("Dependency.consecutive", BreakerSnapshot::successfulCalls);
        }
    }

    /** Its defaults are these settings, and a slow-call limit of a minute, for which it times every call. */
    @State(Scope.Benchmark)
    public static class Resilience4j {
        final Supplier<String> guarded = CircuitBreaker.ofDefaults("window").decorateSupplier(new Dependency()::bare);
    }

    @State(Scope.Benchmark)
    public static class SmallRye {
        final Supplier<String> guarded = TypedGuard.create(String.class)
                .withCircuitBreaker()
                .requestVolumeThreshold(100)
                .failureRatio(0.5)
                .done()
                .build()
                .adaptSupplier(new Dependency()::bare);
    }

    @State(Scope.Benchmark)
    public static class FailsafeLibrary {
        final CheckedSupplier<String> body = new Dependency()::bare;
        final FailsafeExecutor<String> executor = Failsafe.with(List.of(dev.failsafe.CircuitBreaker.<String>builder()
                .withFailureThreshold(50, 100)
                .build()));
    }

    /** It has only a window of time. */
    @State(Scope.Benchmark)
    public static class Sentinel {
        final String resource = "window";

        public Sentinel() {
            DegradeRuleManager.loadRules(List.of(new DegradeRule(resource)
                    .setGrade(RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO)
                    .setCount(0.5)
                    .setMinRequestAmount(100)
                    .setTimeWindow(60)));
        }
    }
}
