package dev.retrofuse.internal;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Exact counts of how a breaker's calls ended, and its latest failure. */
final class Totals {
    /** The rejections are counted by {@link Refusal}, and after those come the ones that were only observed. */
    static final int ONLY_OBSERVED = Refusal.values().length;

    final LongAdder successful = new LongAdder();
    final LongAdder failed = new LongAdder();
    final LongAdder ignored = new LongAdder();
    final LongAdder[] rejected = new LongAdder[ONLY_OBSERVED + 1];
    volatile @Nullable Failure lastFailure;

    /** Set once the machine is dropped, when a call may still be on its way in or out. */
    private volatile @Nullable Totals heir;

    private long @Nullable [] passedOn;

    Totals() {
        for (int reason = 0; reason < rejected.length; reason++) {
            rejected[reason] = new LongAdder();
        }
    }

    void fail(Failure failure) {
        lastFailure = failure;
        failed.increment();
    }

    @SuppressWarnings("EnumOrdinal") // It is never stored.
    static int indexOf(Refusal reason) {
        return reason.ordinal();
    }

    void leaveTo(Totals other) {
        heir = other;
        passOn();
    }

    /** Adds to the heir, if there is one, whatever it has not had yet. */
    void passOn() {
        Totals to = heir;
        if (to != null) {
            passOnTo(to);
        }
    }

    Reading read(State state) {
        return new Reading(
                state.kind(),
                state.consecutiveFailures(),
                successful.sum(),
                failed.sum(),
                ignored.sum(),
                sums(rejected));
    }

    private synchronized void passOnTo(Totals to) {
        LongAdder[] theirs = to.all();
        long[] now = sums(all());
        for (int i = 0; i < now.length; i++) {
            theirs[i].add(now[i] - (passedOn == null ? 0 : passedOn[i]));
        }
        passedOn = now;
    }

    private LongAdder[] all() {
        LongAdder[] all = Arrays.copyOf(rejected, rejected.length + 3);
        all[rejected.length] = successful;
        all[rejected.length + 1] = failed;
        all[rejected.length + 2] = ignored;
        return all;
    }

    private static long[] sums(LongAdder[] counters) {
        long[] sums = new long[counters.length];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = counters[i].sum();
        }
        return sums;
    }
}
