package dev.retrofuse.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two threads on one state machine, at the moments where its invariants could break. */
public final class StateMachineRaces {
    private static final Failure FAILURE = Failure.of(null, "down");

    private StateMachineRaces() {}

    @JCStressTest
    @Outcome(
            id = {"probe, rejected, 1", "rejected, probe, 1"},
            expect = ACCEPTABLE,
            desc = "one probe, one transition")
    @State
    public static class TwoCallersAfterTheResetTimeout {
        private final Bench bench = new Bench(1).dueForProbe();

        @Actor
        public void first(LLL_Result result) {
            result.r1 = bench.ask();
        }

        @Actor
        public void second(LLL_Result result) {
            result.r2 = bench.ask();
        }

        @Arbiter
        public void transitions(LLL_Result result) {
            result.r3 = bench.transitions.get();
        }
    }

    @JCStressTest
    @Outcome(
            id = {"probe, rejected", "rejected, probe"},
            expect = ACCEPTABLE,
            desc = "the slot is handed on once")
    @State
    public static class AGoodProbeEndsAsACallerComes {
        private final Bench bench = new Bench(2).dueForProbe();
        private final Permit probe = bench.machine.tryAcquire();

        @Actor
        public void end() {
            probe.succeeded();
        }

        @Actor
        public void come(LL_Result result) {
            result.r1 = bench.ask();
        }

        @Arbiter
        public void comeLater(LL_Result result) {
            result.r2 = bench.ask();
        }
    }

    @JCStressTest
    @Outcome(id = "rejected, OPEN", expect = ACCEPTABLE, desc = "the freed slot lets nobody into an open breaker")
    @State
    public static class AFailedProbeEndsAsACallerComes {
        private final Bench bench = new Bench(1).dueForProbe();
        private final Permit probe = bench.machine.tryAcquire();

        @Actor
        public void end() {
            probe.failed(FAILURE);
        }

        @Actor
        public void come(LL_Result result) {
            result.r1 = bench.ask();
        }

        @Arbiter
        public void state(LL_Result result) {
            result.r2 = bench.machine.state().name();
        }
    }

    @JCStressTest
    @Outcome(
            id = {"CLOSED, 2", "OPEN, 2"},
            expect = ACCEPTABLE,
            desc = "the first decides, and the other is stale")
    @State
    public static class AnOverdueProbeAndItsSuccessorEnd {
        private final Bench bench = new Bench(1).dueForProbe();
        private final Permit overdue = bench.machine.tryAcquire();
        private final Permit successor = bench.later().machine.tryAcquire();

        @Actor
        public void fail() {
            overdue.failed(FAILURE);
        }

        @Actor
        public void succeed() {
            successor.succeeded();
        }

        @Arbiter
        public void state(LL_Result result) {
            result.r1 = bench.machine.state().name();
            result.r2 = bench.transitions.get();
        }
    }

    @JCStressTest
    @Outcome(id = "CLOSED, 1", expect = ACCEPTABLE, desc = "the failure is counted, and never undoes the reset")
    @State
    public static class AFailureAndAReset {
        private final Bench bench = new Bench(1);
        private final Permit permit = bench.machine.tryAcquire();

        @Actor
        public void fail() {
            permit.failed(FAILURE);
        }

        @Actor
        public void reset() {
            bench.machine.reset();
        }

        @Arbiter
        public void state(LL_Result result) {
            result.r1 = bench.machine.state().name();
            result.r2 = bench.machine.read().failed;
        }
    }

    @JCStressTest
    @Outcome(
            id = {"1, 0, 1", "0, 1, 1"},
            expect = ACCEPTABLE,
            desc = "one outcome, and one end")
    @State
    public static class ATicketEndsAtItsDeadline {
        private final Bench bench = new Bench(1);
        private final SharedPermit ticket = bench.ticket();

        @Actor
        public void caller() {
            ticket.succeeded();
        }

        @Actor
        public void deadline() {
            ticket.failNow(FAILURE);
        }

        @Arbiter
        public void count(LLL_Result result) {
            bench.count(result);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"1, 0, 1", "0, 1, 1"},
            expect = ACCEPTABLE,
            desc = "one outcome, and one end")
    @State
    public static class ATicketEndsAsANestedCallJoins {
        private final Bench bench = new Bench(1);
        private final SharedPermit ticket = bench.ticket();

        @Actor
        public void outer() {
            ticket.succeeded();
        }

        @Actor
        public void nested() {
            if (ticket.join()) {
                ticket.failed(FAILURE);
            }
        }

        @Arbiter
        public void count(LLL_Result result) {
            bench.count(result);
        }
    }

    /** A machine that one failure opens, on a clock that stands still while the threads race. */
    private static final class Bench implements Clock {
        final AtomicInteger transitions = new AtomicInteger();
        final StateMachine machine;

        private final AtomicInteger ends = new AtomicInteger();
        private long now;

        Bench(int successThreshold) {
            Settings.Draft draft = new Settings.Draft();
            draft.threshold = 1;
            draft.successThreshold = successThreshold;
            machine = new StateMachine("b", new Settings(draft), this, moved -> transitions.incrementAndGet());
        }

        Bench dueForProbe() {
            machine.tryAcquire().failed(FAILURE);
            transitions.set(0);
            return later();
        }

        Bench later() {
            now += Duration.ofHours(1).toNanos();
            return this;
        }

        String ask() {
            return machine.tryAcquire() == null ? "rejected" : "probe";
        }

        SharedPermit ticket() {
            return new SharedPermit(machine.tryAcquire()) {
                @Override
                protected void ended(Ending ending) {
                    ends.incrementAndGet();
                }
            };
        }

        void count(LLL_Result result) {
            result.r1 = machine.read().successful;
            result.r2 = machine.read().failed;
            result.r3 = ends.get();
        }

        @Override
        public long nanos() {
            return now;
        }

        @Override
        public Alarm schedule(long delayNanos, Runnable task) {
            return Alarm.NONE;
        }
    }
}
