package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Transition.Trigger;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Admits one probe at a time. Once a probe has outlasted the probe timeout another may start, but the first one's result
 * still counts if it ends first. Whichever ends first moves the machine to a new state object, and the other then cannot.
 */
final class HalfOpen extends State {
    private final int consecutiveFailures;
    private final int failedProbes;
    private final int goodProbes;

    /** Handed on after a good probe, so that one which is still running keeps the others out. */
    private final AtomicReference<@Nullable Probe> slot;

    HalfOpen(StateMachine machine, int consecutiveFailures, int failedProbes) {
        super(machine);
        this.consecutiveFailures = consecutiveFailures;
        this.failedProbes = failedProbes;
        this.goodProbes = 0;
        this.slot = new AtomicReference<>();
    }

    private HalfOpen(HalfOpen beforeGoodProbe) {
        super(beforeGoodProbe.machine);
        this.consecutiveFailures = 0;
        this.failedProbes = beforeGoodProbe.failedProbes;
        this.goodProbes = beforeGoodProbe.goodProbes + 1;
        this.slot = beforeGoodProbe.slot;
    }

    @Override
    CircuitState kind() {
        return CircuitState.HALF_OPEN;
    }

    @Override
    int consecutiveFailures() {
        return consecutiveFailures;
    }

    @Override
    @Nullable
    Permit tryAcquire() {
        Probe running = slot.get();
        long now = machine.clock.nanos();
        if (running != null
                && !running.lost
                && now - running.start < machine.settings().probeTimeout.toNanos()) {
            return null;
        }
        Probe probe = new Probe(now);
        if (!slot.compareAndSet(running, probe)) {
            return null;
        }
        try {
            if (machine.isIn(this)) {
                return probe;
            }
            // The slot was free because the last probe has just moved the machine on.
            probe.release();
        } catch (StackOverflowError noStack) {
            probe.lost = true;
            throw noStack;
        }
        return machine.ask();
    }

    @Nullable
    Duration probeAge() {
        Probe running = slot.get();
        return running == null || running.lost ? null : Duration.ofNanos(machine.clock.nanos() - running.start);
    }

    final class Probe implements Permit {
        private final long start;

        /**
         * It took the slot, and then had no stack left to reach its caller or to give the slot back. Not private, since on
         * Java 8 that would make writing it a call.
         */
        volatile boolean lost;

        private Probe(long start) {
            this.start = start;
        }

        State issuer() {
            return HalfOpen.this;
        }

        @Override
        public void succeeded() {
            totals.successful.increment();
            int good = goodProbes + 1;
            State next =
                    good >= machine.settings().successThreshold ? new Closed(machine) : new HalfOpen(HalfOpen.this);
            machine.move(HalfOpen.this, next, Trigger.PROBE, good == 1 ? "it succeeded" : good + " succeeded in a row");
            release();
        }

        @Override
        public void failed(Failure failure) {
            totals.fail(failure);
            machine.move(
                    HalfOpen.this,
                    new Open(machine, consecutiveFailures + 1, failedProbes + 1),
                    Trigger.PROBE,
                    "it failed");
            release();
        }

        @Override
        public void ignored() {
            totals.ignored.increment();
            release();
        }

        @Override
        public void release() {
            slot.compareAndSet(this, null);
        }
    }
}
