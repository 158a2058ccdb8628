package dev.retrofuse.agent.guard.auto;

import static dev.retrofuse.agent.guard.auto.AutoBreaker.FEW;

import dev.retrofuse.agent.guard.pool.PoolLoad;

/** Judges how many of the app's threads one dependency may take. */
final class PoolShare {
    private final Baseline usual;
    private final Answers answers;
    private final RunningCalls running;
    private final Symptoms symptoms;

    PoolShare(Baseline usual, Answers answers, RunningCalls running, Symptoms symptoms) {
        this.usual = usual;
        this.answers = answers;
        this.running = running;
        this.symptoms = symptoms;
    }

    /** The threads that a dependency in trouble never gets. */
    static int reserve(PoolLoad pool) {
        return Math.max(1, pool.size / 10);
    }

    /** Whether the pool could not afford one more call, should the dependency turn out to have just hung. */
    boolean isAtRisk(PoolLoad pool, long now) {
        int unanswered = answers.unanswered();
        double affordable = pool == PoolLoad.UNKNOWN ? FEW + usual.concurrency() : pool.free() / 3.0;
        if (unanswered >= Math.max(FEW, affordable) && answers.silence(now) > usual.latency() / 2) {
            return true;
        }
        return holdsAllButReserve(pool)
                && (unanswered >= FEW
                        || symptoms.isNewlyCrowded()
                        || 2 * running.startedBefore(now - usual.stall()) >= pool.size);
    }

    /** For a dependency in trouble. Others may be in trouble too, so it looks at what is free as well as at its own. */
    boolean hasRoom(PoolLoad pool, int calls) {
        return !holdsAllButReserve(pool) && (calls < FEW || pool.free() >= pool.size / 10);
    }

    private boolean holdsAllButReserve(PoolLoad pool) {
        return Math.min(running.count(), pool.busy - 1) >= pool.size - reserve(pool);
    }
}
