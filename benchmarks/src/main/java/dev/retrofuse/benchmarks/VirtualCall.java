package dev.retrofuse.benchmarks;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A {@link PresetCall} on a new virtual thread each time, so that nothing which is kept for a thread helps. It needs Java 21. */
@State(Scope.Thread)
@OperationsPerInvocation(VirtualCall.AT_ONCE)
public class VirtualCall {
    static final int AT_ONCE = 1000;

    private final PresetCall call = new PresetCall();
    private final ExecutorService threads;

    public VirtualCall() {
        try {
            threads = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JVM has no virtual threads", e);
        }
    }

    @Benchmark
    public void bare() throws InterruptedException, ExecutionException {
        run(call::bare);
    }

    @Benchmark
    public void retrofuse() throws InterruptedException, ExecutionException {
        run(call::retrofuse);
    }

    @Benchmark
    public void resilience4j() throws InterruptedException, ExecutionException {
        run(call::resilience4j);
    }

    @TearDown
    public void check(BenchmarkParams run) {
        call.check(run);
    }

    private void run(Callable<?> task) throws InterruptedException, ExecutionException {
        for (Future<?> done : threads.invokeAll(Collections.nCopies(AT_ONCE, task))) {
            done.get();
        }
    }
}
