package dev.retrofuse.agent.guard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.concurrent.CompletableFuture;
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
}
