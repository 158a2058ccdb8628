package dev.retrofuse.agent.guard.auto;

import static dev.retrofuse.agent.guard.auto.AutoBreaker.FEW;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * How many calls may run at once while the breaker is half open: as many as the dependency now answers in a tolerable
 * time. That keeps the queue of an overloaded dependency short, and multiplies at every tick once it is quick again.
 */
final class ConcurrencyLimit {
    private final Baseline usual;
    private final RunningCalls running;
    private int calls = FEW;
    private boolean atFloor;
    private long atFloorSince;

    ConcurrencyLimit(Baseline usual, RunningCalls running) {
        this.usual = usual;
        this.running = running;
    }

    int calls() {
        return calls;
    }

    /** The running calls that count against it. Those of twice the tolerable time do not, since they may never end. */
    int counted(long now) {
        return running.count() - running.startedBefore(now - 2 * usual.tolerable());
    }

    boolean isAmple(long now) {
        return 3 * counted(now) <= 2 * calls;
    }

    void restart(double answerRate, long now) {
        atFloor = false;
        follow(answerRate, now);
    }

    void follow(double answerRate, long now) {
        int floor = FEW + (int) (2 * usual.concurrency());
        calls = Math.max(floor, (int) (answerRate * usual.tolerable() / SECONDS.toNanos(1)));
        atFloorSince = atFloor ? atFloorSince : now;
        atFloor = calls == floor;
    }

    /** A call that is slow although any queue has had time to drain shows that the load is not the cause. */
    void answered(long start, long took) {
        if (took > usual.tolerable() && atFloor && start - atFloorSince >= took) {
            usual.tolerate(took);
        }
    }
}
