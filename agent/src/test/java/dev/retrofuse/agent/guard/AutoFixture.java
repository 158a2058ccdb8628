package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.pool.PoolLoad;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An app with 20 threads that calls a dependency 50 times a second, through a breaker on auto. The calls are async so
 * that one thread can play them all, but each holds one of the app's threads as a blocking call would.
 */
abstract class AutoFixture extends GuardFixture {
    static final int THREADS = 20;
    static final Duration USUAL = Duration.ofMillis(25);

    final List<CompletableFuture<Object>> hung = new ArrayList<>();
    final Supplier<CompletableFuture<Object>> healthy = () -> after(USUAL);
    final Supplier<CompletableFuture<Object>> dead = this::failed;
    final Supplier<CompletableFuture<Object>> frozen = () -> {
        hung.add(pending());
        return hung.get(hung.size() - 1);
    };

    Duration gap = Duration.ofMillis(20);

    /** What a request does with its answer. */
    Duration otherWork = Duration.ZERO;

    Woven method;
    int threads = THREADS;
    int busy;

    // Since the start of the last stretch of traffic.
    int sent;
    int refused;
    int longestQueue;

    private final Queue<Runnable> queue = new ArrayDeque<>();
    private Supplier<CompletableFuture<Object>> dependency = healthy;

    AutoFixture() {
        tuning = Rig.tuning(settings -> settings.auto = true);
    }

    void protect(Consumer<Plan> choose) {
        method = async(plan -> {
            plan.pool = new ThreadPool(() -> new PoolLoad(threads, busy, queue.size()));
            choose.accept(plan);
        });
    }

    void protectAndLearn(Consumer<Plan> choose) {
        protect(choose);
        traffic(15, healthy);
        assertThat(refused).isZero();
    }

    void traffic(double seconds, Supplier<CompletableFuture<Object>> dependency) {
        sent = 0;
        refused = 0;
        longestQueue = 0;
        this.dependency = dependency;
        for (long left = (long) (seconds * 1e9); left > 0; left -= gap.toNanos()) {
            queue.add(this::serve);
            dispatch();
            longestQueue = Math.max(longestQueue, queue.size());
            rig.advance(gap);
        }
    }

    /** Queues jobs all at once, as a batch does. */
    void enqueue(int jobs) {
        repeat(jobs, () -> queue.add(this::serve));
        dispatch();
    }

    /** Lets time pass with no new requests. */
    void idle(double seconds, Supplier<CompletableFuture<Object>> dependency) {
        this.dependency = dependency;
        rig.advance(Duration.ofMillis((long) (seconds * 1000)));
    }

    CompletableFuture<Object> after(Duration latency) {
        CompletableFuture<Object> reply = pending();
        rig.schedule(latency.toNanos(), () -> reply.complete("ok"));
        return reply;
    }

    void thaw() {
        dependency = healthy;
        List.copyOf(hung).forEach(call -> call.complete("ok"));
    }

    void assertState(CircuitState expected, String explanation) {
        assertThat(breaker.state()).isEqualTo(expected);
        assertThat(breaker.auto().explanation).matches(explanation);
    }

    private void dispatch() {
        while (busy < threads && !queue.isEmpty()) {
            busy++;
            queue.remove().run();
        }
    }

    private void serve() {
        Callable<CompletableFuture<Object>> body = () -> {
            sent++;
            return dependency.get();
        };
        CompletableFuture<?> answer = (CompletableFuture<?>) method.call(body);
        CompletableFuture<?> unused = answer.whenComplete((value, thrown) -> {
            refused += thrown instanceof CircuitOpenException ? 1 : 0;
            rig.schedule(thrown == null ? otherWork.toNanos() : 0, () -> {
                busy--;
                dispatch();
            });
        });
    }
}
