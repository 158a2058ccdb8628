package dev.retrofuse.agent.guard.auto;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A breaker's running calls, by age. Those that start between two ticks share one counter, so starting and ending a
 * call are one atomic update each, and ages are right to within a tick.
 */
final class RunningCalls {
    /** With each this many cohorts alive, a new one takes a tick longer. Calls that run for hours then stay cheap. */
    private static final int COHORTS_PER_TICK = 32;

    private volatile Cohort current = new Cohort();

    /** Oldest first. */
    private volatile Cohort[] closed = {};

    private int ticksOfCurrent;

    /** The caller adds itself to this cohort, and takes itself away when it ends. Only the current one is safe to join. */
    Cohort current() {
        return current;
    }

    int count() {
        Cohort latest = current;
        int count = latest.get();
        for (Cohort cohort : closed) {
            count += cohort == latest ? 0 : cohort.get();
        }
        return count;
    }

    int startedBefore(long time) {
        int count = 0;
        for (Cohort cohort : closed) {
            if (cohort.closedAt - time > 0) {
                break;
            }
            count += cohort.get();
        }
        return count;
    }

    void tick(long now) {
        List<Cohort> alive = new ArrayList<>();
        for (Cohort cohort : closed) {
            if (cohort.get() > 0) {
                alive.add(cohort);
            }
        }
        Cohort latest = current;
        boolean closes = latest.get() > 0 && ++ticksOfCurrent > alive.size() / COHORTS_PER_TICK;
        Cohort next = closes ? new Cohort() : latest;
        if (closes) {
            latest.closedAt = now;
            alive.add(latest);
            ticksOfCurrent = 0;
        }
        Cohort[] all = alive.toArray(new Cohort[0]);
        // In this order a count that overlaps the tick may find a cohort in both fields, but never in neither.
        closed = all;
        current = next;
    }

    /** The calls that started in one interval and are still running. */
    @SuppressWarnings("serial")
    static final class Cohort extends AtomicInteger {
        /** Written before another becomes the current one. */
        long closedAt;
    }
}
