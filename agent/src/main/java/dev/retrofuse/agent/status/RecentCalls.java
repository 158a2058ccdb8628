package dev.retrofuse.agent.status;

import dev.retrofuse.agent.status.Traffic.Outcome;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Transition;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A closed breaker's latest calls, which can be going badly although its state says that all is well. */
@SuppressWarnings("EnumOrdinal") // Only as an index into its own arrays.
final class RecentCalls {
    /** They are those of the last 10 to 20 s or, while that gives fewer than this many, of up to a minute. */
    private static final int ENOUGH_CALLS = 20;

    private static final int MOST_INTERVALS = 6;

    // Less than this is the noise of any dependency.
    private static final int LEAST_PERCENT = 10;
    private static final int LEAST_CALLS = 3;

    private final BreakerView breaker;
    private final long[] counts = new long[Outcome.values().length];

    RecentCalls(BreakerView breaker, Reading totals) {
        this.breaker = breaker;
        for (int age = 0; age <= 1 || (age <= MOST_INTERVALS && all() < ENOUGH_CALLS); age++) {
            for (Outcome outcome : Outcome.values()) {
                counts[outcome.ordinal()] += breaker.history().traffic.calls(outcome, totals, age);
            }
        }
        // What came before it closed belongs to an outage that is over.
        Transition closed = breaker.history().transitions().closed;
        for (Outcome outcome : Outcome.values()) {
            long sinceClosed = outcome.in(totals) - (closed == null ? 0 : outcome.in(closed.reading));
            counts[outcome.ordinal()] = Math.max(0, Math.min(counts[outcome.ordinal()], sinceClosed));
        }
    }

    /** One plain sentence; null if they are going well. */
    @Nullable
    String trouble() {
        StringJoiner reasons = new StringJoiner("; ");
        String limit = " (" + breaker.history().lastRefusal + ")";
        if (isNotable(Outcome.REJECTED)) {
            reasons.add("rejected " + share(Outcome.REJECTED) + limit);
        }
        if (isNotable(Outcome.WOULD_REJECT)) {
            reasons.add("would reject " + share(Outcome.WOULD_REJECT) + limit);
        }
        Failure last = breaker.lastFailure();
        if (isNotable(Outcome.FAILED) && last != null) {
            reasons.add(share(Outcome.FAILED) + " failed: " + last.description);
        }
        return reasons.length() == 0 ? null : reasons.toString();
    }

    private boolean isNotable(Outcome outcome) {
        long calls = counts[outcome.ordinal()];
        return calls >= LEAST_CALLS && 100 * calls >= LEAST_PERCENT * all();
    }

    private String share(Outcome outcome) {
        return Math.round(100.0 * counts[outcome.ordinal()] / all()) + "% of the last " + all() + " calls";
    }

    private long all() {
        long all = 0;
        for (long calls : counts) {
            all += calls;
        }
        return all;
    }
}
