package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.internal.Ending;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call as an auto breaker sees it, waiting and then running; it can serve another once it has ended. As in the
 * admission that owns it, {@link #cohort} is written right after the one atomic update that it stands for.
 */
public final class AutoCall {
    private static final long SHORTEST_PAUSE = MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(50);

    private @Nullable AutoBreaker breaker;
    private RunningCalls.@Nullable Cohort cohort;
    private long start;

    /** See {@link Sampling#nextWeight}. */
    private int weight;

    private boolean waiting;
    private long waitingSince;

    /** @param longestWait after this long, the call is not told to wait again */
    public Verdict ask(AutoBreaker on, Supplier<ThreadPool> callersPool, long longestWait, Scheduler clock) {
        long waited = waiting ? clock.nanos() - waitingSince : 0;
        Verdict verdict = on.decide(callersPool, waited < longestWait);
        if (verdict == Verdict.WAIT && !waiting) {
            waitingSince = clock.nanos();
        }
        waiting = verdict == Verdict.WAIT;
        return verdict;
    }

    public boolean isWaiting() {
        return waiting;
    }

    /** An eighth of the time that it has waited, so that a wait ends soon after its reason does. */
    public long nanosUntilItAsksAgain(long now) {
        return Math.max(SHORTEST_PAUSE, Math.min(LONGEST_PAUSE, (now - waitingSince) / 8));
    }

    public void begin(AutoBreaker on) {
        if (breaker != on) {
            breaker = on;
        }
        weight = on.sampling.nextWeight(on.answers.unanswered());
        start = weight > 0 ? on.ticker.now() : 0;
        join(on.running);
        if (weight > 0) {
            on.answers.started(start, on.sampling.isOn());
        } else {
            on.answers.startedUntimed();
        }
        on.ticker.keepTicking();
    }

    /** Ticks may close a cohort and drop it as empty just before this call joins, and the call would then not be counted. */
    private void join(RunningCalls running) {
        while (true) {
            RunningCalls.Cohort joined = running.current();
            joined.incrementAndGet();
            cohort = joined;
            if (joined == running.current()) {
                return;
            }
            joined.decrementAndGet();
            cohort = null;
        }
    }

    /** Tells the breaker nothing unless the call is running. */
    public void end(Ending ending) {
        waiting = false;
        RunningCalls.Cohort joined = cohort;
        AutoBreaker on = breaker;
        if (joined == null || on == null) {
            return;
        }
        joined.decrementAndGet();
        cohort = null;
        if (weight == 0 && joined == on.running.current()) {
            // It has not lasted until a tick, so it was quick. The latest tick is as good a start as any.
            on.ended(on.ticker.lastTick(), 0, 0, ending);
        } else {
            long since = weight == 0 ? joined.closedAt : start;
            on.ended(since, on.ticker.timeSince(since), weight, ending);
        }
    }
}
