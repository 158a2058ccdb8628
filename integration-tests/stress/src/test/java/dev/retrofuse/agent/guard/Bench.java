package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.async.FutureAdapter;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.cache.CacheKey;
import dev.retrofuse.agent.guard.cache.EntryKey;
import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.ProtectedMethod;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** A guard whose runs end only when the test ends them. */
final class Bench {
    record Called(CompletableFuture<?> answer) {}

    private static final Rig SHARED = new Rig();

    final Queue<CompletableFuture<Object>> runs = new ConcurrentLinkedQueue<>();
    final Breaker breaker;

    /** A waiter's periodic look would hide a lost wake-up, so no alarm rings unless a race moves this clock. */
    final ManualClock clock = new ManualClock();

    private final Queue<CompletableFuture<?>> answers = new ConcurrentLinkedQueue<>();
    private final Pipeline pipeline;
    private Object returns;

    @SuppressWarnings("FutureReturnValueIgnored") // The guard follows the body's future.
    Bench(BreakerConfig tuning, Function<Scheduler, List<Policy<?>>> policies) {
        breaker = new Breaker("b", tuning, clock.scheduler, SHARED.registry);
        ProtectedMethod method = new ProtectedMethod(
                new WovenMethod(null, "Prices", "fetch", "()V", 0, false),
                new Gate(breaker, new RuleStatus("prices"), false, false),
                (self, arguments) -> {
                    if (returns != null) {
                        return returns;
                    }
                    CompletableFuture<Object> run = new CompletableFuture<>();
                    runs.add(run);
                    return run;
                },
                SHARED,
                clock.scheduler,
                SHARED.listeners);
        method.adapter = new FutureAdapter(CompletionStage.class, true, unfollowed -> {});
        pipeline = new Pipeline(method, policies.apply(clock.scheduler));
    }

    static Bench withOneSlot() {
        BreakerConfig tuning = Rig.tuning(settings -> {});
        tuning.maxConcurrent = 1;
        tuning.maxWaitNanos = 1;
        return new Bench(tuning, scheduler -> List.of());
    }

    static Bench idempotent() {
        ResultCache cache = new ResultCache(SHARED.scheduler).boundedBy(Duration.ofHours(1), 10);
        return new Bench(
                Rig.tuning(settings -> {}),
                scheduler -> List.of(new Idempotency(
                        new CacheKey(call -> new EntryKey(call, List.of("key"), () -> true), false), cache, null)));
    }

    /** Makes it a method of another async type. */
    Object callAs(AsyncAdapter adapter, Object source) {
        returns = source;
        pipeline.method.adapter = adapter;
        return invoke();
    }

    Called call() {
        CompletableFuture<?> answer = (CompletableFuture<?>) invoke();
        answers.add(answer);
        return new Called(answer);
    }

    /** Such as "1 ok 1 ignored", leaving out what is zero. */
    String books() {
        Reading now = breaker.read();
        return " %d ok %d failed %d ignored %d in flight"
                .formatted(now.successful, now.failed, now.ignored, breaker.callsInFlight())
                .replaceAll(" 0 (in )?\\w+", "")
                .trim();
    }

    private Object invoke() {
        try {
            return pipeline.call(new Call(pipeline.method, null, new Object[0], null, null));
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    CompletableFuture<Object> startRun() {
        call();
        return runs.element();
    }

    /** How many calls run at once when two more come. */
    long slots() {
        call();
        call();
        return runs.stream().filter(run -> !run.isDone()).count();
    }

    long answered() {
        return answers.stream()
                .filter(answer -> !answer.isCancelled() && "done".equals(answer.getNow(null)))
                .count();
    }
}
