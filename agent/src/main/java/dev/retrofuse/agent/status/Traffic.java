package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Reading;
import org.jspecify.annotations.Nullable;

/**
 * One breaker's calls in each of the latest intervals. They are differences between its totals, which
 * {@link TrafficSampler} reads, so they cost a call nothing. While no interval has a call, they take no memory.
 */
@SuppressWarnings("EnumOrdinal") // Only as an index into its own arrays.
public final class Traffic {
    static final int INTERVALS = 90;

    private static final Outcome[] OUTCOMES = Outcome.values();

    /** How calls are counted here. */
    enum Outcome {
        SUCCESSFUL("successful"),
        FAILED("failed"),
        IGNORED("ignored"),
        REJECTED("rejected"),
        WOULD_REJECT("wouldReject");

        final String field;

        Outcome(String field) {
            this.field = field;
        }

        long in(Reading totals) {
            switch (this) {
                case SUCCESSFUL:
                    return totals.successful;
                case FAILED:
                    return totals.failed;
                case IGNORED:
                    return totals.ignored;
                case REJECTED:
                    return totals.rejected - totals.wouldReject();
                default:
                    return totals.wouldReject();
            }
        }
    }

    /** The totals at the end of the last interval. */
    private final long[] counted = new long[OUTCOMES.length];

    /** Each interval's outcomes, newest first. */
    private int @Nullable [] intervals;

    private int quietIntervals;

    /** For totals that a breaker takes over from an evicted key. Those calls are not its own, nor new. */
    public synchronized void skip(Reading absorbed) {
        for (Outcome outcome : OUTCOMES) {
            counted[outcome.ordinal()] += outcome.in(absorbed);
        }
    }

    synchronized void endInterval(Reading totals) {
        quietIntervals = isQuiet(totals, 0) ? Math.min(quietIntervals + 1, INTERVALS) : 0;
        if (quietIntervals > 0 && (intervals == null || quietIntervals == INTERVALS)) {
            intervals = null;
            return;
        }
        int[] kept = intervals != null ? intervals : new int[INTERVALS * OUTCOMES.length];
        System.arraycopy(kept, 0, kept, OUTCOMES.length, kept.length - OUTCOMES.length);
        for (Outcome outcome : OUTCOMES) {
            long calls = calls(outcome, totals, 0);
            kept[outcome.ordinal()] = (int) Math.min(calls, Integer.MAX_VALUE);
            counted[outcome.ordinal()] += calls;
        }
        intervals = kept;
    }

    /** @param age 0 for the interval that has not ended yet, 1 for the last that has, and so on */
    synchronized long calls(Outcome outcome, Reading totals, int age) {
        if (age == 0) {
            return Math.max(0, outcome.in(totals) - counted[outcome.ordinal()]);
        }
        return intervals == null ? 0 : intervals[(age - 1) * OUTCOMES.length + outcome.ordinal()];
    }

    /** Whether there has been no call in the current interval, or in this many before it. */
    synchronized boolean isQuiet(Reading totals, int ended) {
        for (Outcome outcome : OUTCOMES) {
            if (calls(outcome, totals, 0) > 0) {
                return false;
            }
        }
        return quietIntervals >= ended;
    }

    /** Whether any interval that is kept has a call. */
    synchronized boolean hasCalls(Reading totals) {
        return intervals != null || !isQuiet(totals, 0);
    }
}
