package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.guard.pool.PoolLoad;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Spaces out the calls that go to a dependency in trouble. Its breaker's lock guards it. */
final class Probes {
    private static final long SHORTEST_GAP = MILLISECONDS.toNanos(50);
    private static final long LONGEST_GAP = MILLISECONDS.toNanos(500);

    /** When a hang begins, the spare threads are spent at a pace that would make them last this long. */
    private static final long SPREAD_AT_FIRST = SECONDS.toNanos(15);

    /** The threads that are taken to be spare in a pool of which nothing is known. */
    private static final int SPARE_IF_UNKNOWN = 4;

    private final Answers answers;
    private final RunningCalls running;
    private boolean anyYet;
    private long last;

    Probes(Answers answers, RunningCalls running) {
        this.answers = answers;
        this.running = running;
    }

    /** A blip is over almost as soon as the dependency is back, and a long outage costs it two calls a second. */
    static long gapInOutage(long age) {
        return Math.max(SHORTEST_GAP, Math.min(LONGEST_GAP, age / 10));
    }

    /**
     * Each probe of a hung dependency may cost a thread for good. So while the last one has had no answer, the gap also
     * grows with the silence, and is the longer the fewer threads are left.
     */
    boolean tryTake(long gap, PoolLoad pool, long now) {
        long since = anyYet ? now - last : Long.MAX_VALUE;
        if (since < gap) {
            return false;
        }
        // The caller's own thread is one of those that it may spend.
        long spare = pool == PoolLoad.UNKNOWN ? SPARE_IF_UNKNOWN : pool.free() + 1L - PoolShare.reserve(pool);
        long spread = SPREAD_AT_FIRST + Math.max(0, answers.silence(now) - since) * 3 / 2;
        if (running.count() > 0 && answers.unanswered() > 0 && (spare <= 0 || since < spread / spare)) {
            return false;
        }
        anyYet = true;
        last = now;
        return true;
    }

    /** A probe that has proved nothing, such as one that only connected, leaves its turn to the call that follows it. */
    void withdraw(long start) {
        if (start - last >= 0) {
            anyYet = false;
        }
    }

    /** Null unless a call that began with the latest probe since the breaker opened is still running. */
    @Nullable
    Duration ageOfRunning(long openedAt, long now) {
        boolean runs = anyYet && last - openedAt >= 0 && running.count() > running.startedBefore(last);
        return runs ? Duration.ofNanos(now - last) : null;
    }

    /** At least this long. */
    long nanosUntilNext(long openedAt, long now) {
        return anyYet ? Math.max(0, gapInOutage(now - openedAt) - (now - last)) : 0;
    }
}
