package dev.retrofuse.agent.guard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.retrofuse.agent.guard.async.StageAdapter;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.cache.CacheKey;
import dev.retrofuse.agent.guard.cache.EntryKey;
import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.ProtectedMethod;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two threads on one rule's limits or idempotency. The method is async, so a call that waits holds no thread. */
public final class GuardRaces {
    private GuardRaces() {}

    @JCStressTest
    @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "one runs, and the other when that has ended")
    @State
    public static class TwoCallersForOneSlot {
        private final Bench bench = Bench.withOneSlot();

        @Actor
        public void first() {
            bench.call();
        }

        @Actor
        public void second() {
            bench.call();
        }

        @Arbiter
        public void runs(LL_Result result) {
            result.r1 = bench.runs.size();
            bench.runs.element().complete("done");
            result.r2 = bench.runs.size();
        }
    }

    @JCStressTest
    @Outcome(id = "2, 1", expect = ACCEPTABLE, desc = "the caller is not left waiting for a free slot")
    @State
    public static class ASlotIsFreedAsACallerQueues {
        private final Bench bench = Bench.withOneSlot();
        private final CompletableFuture<Object> holder = bench.startRun();

        @Actor
        public void free() {
            holder.complete("done");
        }

        @Actor
        public void queue() {
            bench.call();
        }

        @Arbiter
        public void runs(LL_Result result) {
            result.r1 = bench.runs.size();
            result.r2 = bench.slots();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "the waiter is counted once, and the slot comes back once")
    @State
    public static class ASlotIsFreedAsItsWaiterCancels {
        private final Bench bench = Bench.withOneSlot();
        private final CompletableFuture<Object> holder = bench.startRun();
        private final CompletableFuture<?> waiter = bench.call().answer();

        @Actor
        public void free() {
            holder.complete("done");
        }

        @Actor
        public void cancel() {
            waiter.cancel(true);
        }

        @Arbiter
        public void slots(LL_Result result) {
            result.r1 = bench.breaker.read().ignored;
            result.r2 = bench.slots();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "one run answers both")
    @State
    public static class TwoIdempotentCallers {
        private final Bench bench = Bench.idempotent();

        @Actor
        public void first() {
            bench.call();
        }

        @Actor
        public void second() {
            bench.call();
        }

        @Arbiter
        public void answers(LL_Result result) {
            bench.runs.element().complete("done");
            result.r1 = bench.runs.size();
            result.r2 = bench.answered();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "the caller finds the run or its result")
    @State
    public static class AnIdempotentRunEndsAsACallerComes {
        private final Bench bench = Bench.idempotent();
        private final CompletableFuture<Object> leader = bench.startRun();

        @Actor
        public void end() {
            leader.complete("done");
        }

        @Actor
        public void come() {
            bench.call();
        }

        @Arbiter
        public void answers(LL_Result result) {
            result.r1 = bench.runs.size();
            result.r2 = bench.answered();
        }
    }

    @JCStressTest
    @Outcome(id = "2, 1", expect = ACCEPTABLE, desc = "the caller runs for itself")
    @State
    public static class AnIdempotentLeaderCancelsAsACallerComes {
        private final Bench bench = Bench.idempotent();
        private final CompletableFuture<?> leader = bench.call().answer();

        @Actor
        public void cancel() {
            leader.cancel(true);
        }

        @Actor
        public void come() {
            bench.call();
        }

        @Arbiter
        public void answers(LL_Result result) {
            bench.runs.forEach(run -> run.complete("done"));
            result.r1 = bench.runs.size();
            result.r2 = bench.answered();
        }
    }

    private record Called(CompletableFuture<?> answer) {}

    /** A guard whose runs end only when the test ends them. */
    private static final class Bench {
        private static final Rig SHARED = new Rig();

        /** A waiter's periodic look would hide a lost wake-up, so here no alarm ever rings. */
        private static final Scheduler NO_ALARMS = new Scheduler(
                new Clock() {
                    @Override
                    public long nanos() {
                        return 0;
                    }

                    @Override
                    public Alarm schedule(long delayNanos, Runnable task) {
                        return Alarm.NONE;
                    }
                },
                Runnable::run,
                Runnable::run);

        final Queue<CompletableFuture<Object>> runs = new ConcurrentLinkedQueue<>();
        final Breaker breaker;

        private final Queue<CompletableFuture<?>> answers = new ConcurrentLinkedQueue<>();
        private final Pipeline pipeline;

        @SuppressWarnings("FutureReturnValueIgnored") // The guard follows the body's future.
        private Bench(BreakerConfig tuning, List<Policy<?>> policies) {
            breaker = new Breaker("b", tuning, NO_ALARMS, SHARED.registry);
            ProtectedMethod method = new ProtectedMethod(
                    new WovenMethod(null, "Prices", "fetch", "()V", 0, false),
                    new Gate(breaker, new RuleStatus("prices"), false, false),
                    (self, arguments) -> {
                        CompletableFuture<Object> run = new CompletableFuture<>();
                        runs.add(run);
                        return run;
                    },
                    SHARED,
                    NO_ALARMS,
                    SHARED.listeners);
            method.adapter = new StageAdapter();
            pipeline = new Pipeline(method, policies);
        }

        static Bench withOneSlot() {
            BreakerConfig tuning = Rig.tuning(settings -> {});
            tuning.maxConcurrent = 1;
            tuning.maxWaitNanos = 1;
            return new Bench(tuning, List.of());
        }

        static Bench idempotent() {
            ResultCache cache = new ResultCache(SHARED.scheduler).boundedBy(Duration.ofHours(1), 10);
            return new Bench(
                    Rig.tuning(settings -> {}),
                    List.of(new Idempotency(
                            new CacheKey(call -> new EntryKey(call, List.of("key"), () -> true), false), cache, null)));
        }

        Called call() {
            try {
                CompletableFuture<?> answer = (CompletableFuture<?>)
                        pipeline.call(new Call(pipeline.method, null, new Object[0], null, null));
                answers.add(answer);
                return new Called(answer);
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
}
