package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.guard.concurrent.Scheduler;

/** Runs an auto breaker's tick for as long as it is asked to, and tells a pause of the whole JVM by a late tick. */
final class Ticker {
    private static final long PAUSE = SECONDS.toNanos(1);

    interface Task {
        /** @param afterPause if true, the calls that have ended since the last tick say nothing about the dependency */
        void tick(long now, long elapsed, boolean afterPause);
    }

    private final Scheduler scheduler;
    private final Task task;
    private final Runnable run = this::run;

    private volatile boolean scheduled;
    private volatile long scheduledAt;
    private volatile long lastTick;
    private volatile long resumedAt;

    Ticker(Scheduler scheduler, Task task) {
        this.scheduler = scheduler;
        this.task = task;
        this.lastTick = scheduler.nanos();
        this.resumedAt = lastTick;
    }

    /** Makes sure of one more tick. */
    void keepTicking() {
        if (!scheduled) {
            schedule();
        }
    }

    long now() {
        return scheduler.nanos();
    }

    long lastTick() {
        return lastTick;
    }

    /** Leaves out the last pause and what came before it, which the dependency is not to blame for. */
    long timeSince(long start) {
        long now = scheduler.nanos();
        return Math.min(now - start, now - resumedAt);
    }

    private synchronized void schedule() {
        if (!scheduled) {
            scheduledAt = scheduler.nanos();
            scheduler.slowCalls.enrol(run);
            scheduled = true;
        }
    }

    private void run() {
        boolean afterPause;
        long now = scheduler.nanos();
        synchronized (this) {
            scheduled = false;
            afterPause = now - scheduledAt >= PAUSE;
        }
        long elapsed = Math.max(1, now - lastTick);
        lastTick = now;
        if (afterPause) {
            resumedAt = now;
        }
        task.tick(now, elapsed, afterPause);
    }
}
