package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** What healthy looks like for one breaker, and the limits that follow from that. Written under its breaker's lock. */
final class Baseline {
    private static final long LEAST_STALL = MILLISECONDS.toNanos(150);
    private static final long LEAST_OVERDUE = MILLISECONDS.toNanos(1500);

    /** Before any success, calls that take this long may be all that the dependency has ever done. */
    private static final long OVERDUE_UNTIL_KNOWN = SECONDS.toNanos(15);

    private static final int LEAST_STREAK = 12;
    private static final int MOST_STREAK = 100;

    /** The usual latency is the mean of this long, or of {@link #LATENCY_CALLS} if those take longer to come. */
    private static final double LATENCY_NANOS = SECONDS.toNanos(10);

    private static final double LATENCY_CALLS = 20;

    /** The usual latency can double only in this long, so that an overload does not become what is usual. */
    private static final double DOUBLING_NANOS = SECONDS.toNanos(60);

    /** Over which the rate is averaged, and the slowest call and longest streak fade. */
    private static final double MEMORY_NANOS = SECONDS.toNanos(30);

    /** Zero until a call has succeeded. */
    private volatile long latency;

    private volatile double rate;
    private volatile long slowest;
    private volatile long tolerated;
    private double longestStreak;

    private double recentCalls;
    private double recentNanos;
    private double answers;
    private double answerNanos;
    private long callsSeen;
    private long nanosSeen;

    boolean isKnown() {
        return latency > 0;
    }

    long latency() {
        return latency;
    }

    /** Answers a second. */
    double rate() {
        return rate;
    }

    /** How many calls usually run at once, by Little's law. */
    double concurrency() {
        return rate * latency / SECONDS.toNanos(1);
    }

    /** A call or a silence of this length is suspicious. */
    long stall() {
        return isKnown() ? Math.max(LEAST_STALL, 2 * latency) : OVERDUE_UNTIL_KNOWN;
    }

    /** A call of this length is far slower than usual. */
    long overdue() {
        return Math.max(tolerable(), 8 * latency);
    }

    /** Calls are held back so that those which go in take no longer than this. */
    long tolerable() {
        return Math.max(tolerated, isKnown() ? Math.max(LEAST_OVERDUE, 4 * latency) : OVERDUE_UNTIL_KNOWN);
    }

    /** A silence of this length is a hang. */
    long hang() {
        return Math.max(overdue(), slowest + slowest / 2);
    }

    /** So many failures in a row are an outage. A dependency that lately answered after a long streak gets more. */
    int deadStreak() {
        return (int) Math.min(MOST_STREAK, Math.max(LEAST_STREAK, 3 * longestStreak));
    }

    /** For every tick, healthy or not. */
    void noteExtremes(Answers.Tick tick, long elapsed) {
        double kept = Math.exp(-elapsed / MEMORY_NANOS);
        slowest = Math.max((long) (slowest * kept), Math.min(tick.slowestSuccess, 2 * overdue()));
        longestStreak = Math.max(longestStreak * kept, Math.min(tick.longestEndedStreak, MOST_STREAK / 3.0));
    }

    /** Once calls are quick again, what was answered at the end of a freeze must not make the next one look normal. */
    void forgetSlowest() {
        slowest = 0;
    }

    /** For a tick in which the breaker was closed. What a slow dependency answers is not the rate that is asked of it. */
    void learn(Answers.Tick tick, long elapsed, boolean slow) {
        if (!slow) {
            double kept = Math.exp(-elapsed / MEMORY_NANOS);
            answers = answers * kept + tick.answers;
            answerNanos = answerNanos * kept + elapsed;
            rate = answers / answerNanos * SECONDS.toNanos(1);
        }
        nanosSeen += elapsed;
        if (tick.successes == 0) {
            return;
        }
        double keptCalls = Math.exp(-Math.min(elapsed / LATENCY_NANOS, tick.successes / LATENCY_CALLS));
        recentCalls = recentCalls * keptCalls + tick.successes;
        recentNanos = recentNanos * keptCalls + tick.successNanos;
        double mean = recentNanos / recentCalls;
        tolerated = Math.min(tolerated, (long) (2 * mean));
        boolean settled = callsSeen >= LATENCY_CALLS && nanosSeen >= LATENCY_NANOS;
        callsSeen += tick.successes;
        double highest = settled ? latency * Math.pow(2, elapsed / DOUBLING_NANOS) : mean;
        latency = Math.max(1000, Math.round(Math.min(mean, highest)));
    }

    /** The dependency takes this long even under the least load, so holding more calls back would not help it. */
    void tolerate(long took) {
        tolerated = 2 * took;
    }
}
