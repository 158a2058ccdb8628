package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Transition.Trigger;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Rejects every call until its wait is over. */
final class Open extends State {
    private static final int BUSY_AFTER_REJECTIONS = 1000;
    private static final long UNWATCHED_NANOS = 500_000_000;

    private final int consecutiveFailures;
    private final int failedProbes;
    private final long since;

    /** Takes up to a fifth off a doubled wait, so that JVMs which opened together do not probe together. */
    private final double jitter = 1 - ThreadLocalRandom.current().nextDouble(0.2);

    /**
     * Reading the clock is most of what a rejection costs. So under heavy traffic, while the end of the wait is far off,
     * an alarm says when to look again. The count may lose updates, which only delays that.
     */
    private volatile boolean farFromOver;

    private int rejections;

    Open(StateMachine machine, int consecutiveFailures, int failedProbes) {
        super(machine);
        this.consecutiveFailures = consecutiveFailures;
        this.failedProbes = failedProbes;
        this.since = machine.clock.nanos();
    }

    @Override
    CircuitState kind() {
        return CircuitState.OPEN;
    }

    @Override
    int consecutiveFailures() {
        return consecutiveFailures;
    }

    @Override
    @Nullable
    Permit tryAcquire() {
        if (farFromOver) {
            return null;
        }
        if (++rejections >= BUSY_AFTER_REJECTIONS && remainingNanos() > 2 * UNWATCHED_NANOS) {
            rejections = 0;
            farFromOver = true;
            try {
                machine.clock.schedule(UNWATCHED_NANOS, () -> farFromOver = false);
            } catch (RuntimeException | Error noAlarm) {
                // Left set, it would keep the breaker open for good.
                farFromOver = false;
            }
        }
        refresh();
        return machine.isIn(this) ? null : machine.ask();
    }

    @Override
    void settingsChanged(Settings previous) {
        farFromOver = false;
    }

    @Override
    void refresh() {
        if (remainingNanos() <= 0) {
            String detail = "open for " + Durations.format(Duration.ofNanos(waitNanos()));
            machine.move(this, new HalfOpen(machine, consecutiveFailures, failedProbes), Trigger.RESET_TIMEOUT, detail);
        }
    }

    @Override
    Duration retryAfter() {
        return Duration.ofNanos(Math.max(0, remainingNanos()));
    }

    private long remainingNanos() {
        return waitNanos() - (machine.clock.nanos() - since);
    }

    /** Read from the settings each time, so that a reload can shorten a wait that has begun. */
    private long waitNanos() {
        Settings settings = machine.settings();
        long base = settings.resetTimeout.toNanos();
        if (settings.maxResetTimeout == null || failedProbes == 0) {
            return base;
        }
        double doubled = Math.min(Math.scalb((double) base, failedProbes), (double) settings.maxResetTimeout.toNanos());
        return Math.max(base, (long) (doubled * jitter));
    }
}
