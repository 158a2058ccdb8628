package dev.retrofuse.agent.guard;

import static dev.retrofuse.agent.guard.GuardFixture.RESET_TIMEOUT;
import static dev.retrofuse.agent.guard.GuardFixture.SECOND;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.async.FutureAdapter;
import dev.retrofuse.agent.guard.async.reactor.MonoAdapter;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.LastGood;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.hedge.Hedge;
import dev.retrofuse.agent.guard.inject.Injection;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import dev.retrofuse.agent.guard.timeout.Timeout;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.testing.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;

/** One rule goes through an outage while one step fails. Then the fault is gone, and nothing of it may be left. */
final class FaultScenario {
    private static final Duration QUICK = Duration.ofMillis(100);
    private static final Duration SLOW = Duration.ofSeconds(3);
    private static final Duration CACHE_LIFETIME = Duration.ofSeconds(20);

    private final IOException down = new IOException("down");
    private final Set<String> rule;
    private final Fault fault;
    private final Simulation simulation;
    private final Rig rig;
    private final Woven method;
    private final Woven rival;
    private final Breaker breaker;
    private final Breaker replica;
    private final AtomicInteger bodiesOnWorkers = new AtomicInteger();
    private final List<Request> requests = new ArrayList<>();

    /** @param rival an async method under the same rule, to hold a slot or a key while a blocking call waits for it */
    FaultScenario(Set<String> rule, Fault fault, Simulation simulation, Woven method, Woven rival) {
        this.rule = rule;
        this.fault = fault;
        this.simulation = simulation;
        this.rig = simulation.rig;
        this.method = method;
        this.rival = rival;
        breaker = new Breaker("b", tuning(), rig.scheduler, rig.registry);
        replica = new Breaker("replica", Rig.tuning(settings -> settings.threshold = 100), rig.scheduler, rig.registry);
        rig.registry.add(breaker);
        rig.registry.add(replica);
        rig.listeners.add(event -> {});
        ResultCache results = cache();
        method.rebind(rig, breaker, plan -> choose(plan, has("async"), results));
        rival.rebind(rig, breaker, plan -> choose(plan, true, results));
    }

    /** Returns the first invariant that does not hold, or null. */
    String play() {
        simulation.arm(true);
        outage();
        simulation.arm(false);
        Orphans.releaseAll();
        rig.advance(CACHE_LIFETIME.multipliedBy(3));
        String broken = checkCalls();
        return broken != null ? broken : checkRecovery();
    }

    private void outage() {
        send(method, "a", QUICK, "ok", 1);
        if (has("queue") || has("idempotency")) {
            send(rival, "b", QUICK, "ok", 0);
            send(method, "b", QUICK, "ok", 1);
        }
        if (has("async")) {
            Request cancelled = send(method, "c", SLOW, "ok", 0);
            if (cancelled.answer instanceof CompletableFuture<?> future) {
                cancelled.gaveUp = true;
                simulation.asApp(() -> future.cancel(true));
            }
        }
        send(method, "d", SLOW, "ok", 4);
        send(method, "a", QUICK, has("results") ? "bad" : down, 1);
        for (int i = 0; i < 4; i++) {
            send(method, "e", Duration.ZERO, down, 1);
        }
        if (has("auto")) {
            hangAndDie();
        }
        rig.advance(RESET_TIMEOUT);
        send(method, "e", QUICK, down, 11);
        send(method, "e", QUICK, "ok", 1);
    }

    /** Three silent calls make the next ones wait, and twelve failures open the breaker. */
    private void hangAndDie() {
        for (int i = 0; i < 3; i++) {
            send(rival, "e", Duration.ofMillis(1100), down, 0);
        }
        rig.advance(SECOND);
        send(method, "e", Duration.ZERO, down, 0);
        send(method, "e", Duration.ZERO, down, 1);
        for (int i = 0; i < 3; i++) {
            send(method, "e", Duration.ZERO, down, 0);
        }
    }

    private String checkCalls() {
        int mostRuns = (has("retry") ? 2 : 1) * (has("hedge") ? 2 : 1);
        String step = String.valueOf(simulation.failedStep());
        boolean skipsOnePolicy = fault == Fault.BUG && !step.startsWith("fallback.");
        if (simulation.hung) {
            return "a blocking call never ends";
        }
        for (Request request : requests) {
            Object answer = request.answer();
            if (request.runs > mostRuns) {
                return "the body ran too often";
            }
            if (Woven.Answer.PENDING.equals(answer)) {
                return "an async call never ends";
            }
            if (request.leftInterrupted) {
                return "the caller is left interrupted";
            }
            // A timeout that has begun to stop the body cannot be taken back.
            boolean stopped = step.startsWith("timeout.")
                    && (answer instanceof InterruptedException || answer instanceof CancellationException);
            if (skipsOnePolicy && has("fallbacks") && !request.gaveUp && !stopped && answer instanceof Throwable) {
                return "a fault in one policy cost the call its fallbacks";
            }
            if (answer instanceof Fault.Bug) {
                return "the caller gets the agent's exception";
            }
        }
        long counted = rig.registry.breakers().stream()
                .filter(view -> view != replica)
                .map(BreakerView::read)
                .mapToLong(now -> now.successful + now.failed + now.ignored + now.rejected)
                .sum();
        if (skipsOnePolicy
                && counted < requests.stream().mapToInt(request -> request.runs).sum()) {
            return "a fault in one policy kept a run from being counted";
        }
        return Thread.interrupted() ? "an interrupt came after its call" : null;
    }

    private String checkRecovery() {
        if (bodiesOnWorkers.get() != 0) {
            return "an abandon worker is lost";
        }
        if (rig.registry.breakers().stream().anyMatch(view -> ((Breaker) view).callsInFlight() != 0)) {
            return "a slot is lost";
        }
        if (has("auto") && breaker.auto().running != 0) {
            return "auto counts a call that has ended";
        }
        for (String key : List.of("a", "b", "c", "d", "e", "new")) {
            long before = successes();
            Request healthy = send(method, key, Duration.ZERO, "fresh", 1);
            if (!"fresh".equals(healthy.answer()) || simulation.hung) {
                return "a healthy call does not get through";
            }
            if (successes() != before + 1) {
                return "a healthy call is not counted";
            }
        }
        BreakerView last = has("keys") ? rig.registry.breaker("b[e]") : breaker;
        if (last != null && last.read().state != CircuitState.CLOSED) {
            return "the breaker does not close";
        }
        rig.advance(CACHE_LIFETIME);
        return rig.pendingAlarms() > 0 ? "the timer never comes to rest" : null;
    }

    private long successes() {
        return rig.registry.breakers().stream()
                .mapToLong(view -> view.read().successful)
                .sum();
    }

    private Request send(Woven to, String key, Duration latency, Object ending, int thenWaitSeconds) {
        Request request = new Request(to == rival || has("async"), latency, ending);
        requests.add(request);
        simulation.bodyDelay = request.async ? Duration.ZERO : latency;
        simulation.asApp(() -> {
            request.answer = to.call(key, request);
            if (request.answer instanceof Mono<?> lazy) {
                request.answer = lazy.toFuture();
            }
        });
        request.leftInterrupted = Thread.interrupted();
        rig.advance(Duration.ofSeconds(thenWaitSeconds));
        return request;
    }

    private BreakerConfig tuning() {
        BreakerConfig tuning = GuardFixture.tuning(settings -> {
            // So that a probe which is never given back keeps the breaker from closing.
            settings.probeTimeout = Duration.ofDays(1);
            settings.auto = has("auto");
            settings.threshold = settings.auto ? null : settings.threshold;
            settings.slowCall = has("slow-call") ? SECOND : null;
        });
        tuning.maxKeys = has("keys") ? 4 : 0;
        if (has("limits") || has("queue")) {
            tuning.maxConcurrent = has("hedge") ? 2 : 1;
            tuning.rateCalls = 20;
            tuning.ratePeriodNanos = SECOND.toNanos();
            tuning.maxWaitNanos = has("queue") ? 2 * SECOND.toNanos() : 0;
        }
        return tuning;
    }

    private void choose(Plan plan, boolean async, ResultCache results) {
        Timeout timeout = new Timeout(SECOND, rig.scheduler);
        plan.adapter = !async
                ? null
                : has("mono") ? new MonoAdapter() : new FutureAdapter(CompletionStage.class, true, unfollowed -> {});
        for (String part : rule) {
            switch (part) {
                case "keys" -> plan.key = Woven.BY_KEY;
                case "results" ->
                    plan.classifier = new OutcomeClassifier(
                            null, null, (self, arguments, result) -> "bad".equals(result) ? "bad" : null);
                case "retry" -> plan.add(GuardFixture.retry(2, QUICK));
                case "interrupt" -> plan.add(timeout.interrupting());
                case "abort" -> plan.add(timeout.aborting());
                case "abandon" -> plan.add(timeout.abandoning(bodiesOnWorkers));
                case "observe" -> {
                    plan.observing = true;
                    plan.add(timeout.observing());
                }
                case "hedge" ->
                    plan.add(new Hedge(
                            QUICK.dividedBy(2), rig.scheduler, new RetryBudget(100, RetryBudget.newBalance()), null));
                case "idempotency" ->
                    plan.add(new Idempotency(Woven.cacheKey(), results, has("abandon") ? timeout : null));
                case "inject" -> plan.add(new Injection(100, Duration.ofMillis(10), null));
                case "last-good" -> plan.lastGood(GuardFixture.counts(), new LastGood(Woven.cacheKey(), cache()));
                case "fallbacks" -> {
                    plan.fallback(GuardFixture.counts(), replica, request -> (self, arguments) -> {
                        throw new IOException(request.cause());
                    });
                    plan.fallback(GuardFixture.counts(), Fallback.value(() -> "spare"));
                }
                case "blocking", "async", "mono", "limits", "queue", "slow-call", "auto" -> {}
                default -> throw new IllegalArgumentException(part);
            }
        }
    }

    private ResultCache cache() {
        return new ResultCache(rig.scheduler).boundedBy(CACHE_LIFETIME, 10);
    }

    private boolean has(String part) {
        return rule.contains(part);
    }

    /** One call, and the body that it brings. */
    private final class Request implements Callable<Object> {
        final boolean async;
        final Duration latency;
        final Object ending;
        int runs;
        Object answer;
        boolean gaveUp;
        boolean leftInterrupted;

        Request(boolean async, Duration latency, Object ending) {
            this.async = async;
            this.latency = latency;
            this.ending = ending;
        }

        Object answer() {
            return answer instanceof CompletableFuture<?> future ? new Woven.Answer(future).now() : answer;
        }

        @Override
        public Object call() throws Exception {
            runs++;
            CompletableFuture<Object> source = new CompletableFuture<>();
            Runnable end = ending == down ? () -> source.completeExceptionally(down) : () -> source.complete(ending);
            if (latency.isZero() || (!async && simulation.isOnWorker())) {
                end.run();
            } else {
                simulation.laterAsApp(latency, end);
            }
            if (async) {
                return has("mono") ? Mono.fromFuture(source) : source;
            }
            Simulation.await(source.exceptionally(thrown -> null));
            if (ending == down) {
                throw down;
            }
            return ending;
        }
    }
}
