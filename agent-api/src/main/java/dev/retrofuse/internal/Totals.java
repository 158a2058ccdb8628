package dev.retrofuse.internal;

import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Exact counts of how a breaker's calls ended, and its latest failure. */
final class Totals {
    final LongAdder successful = new LongAdder();
    final LongAdder failed = new LongAdder();
    final LongAdder ignored = new LongAdder();
    final LongAdder rejected = new LongAdder();
    volatile @Nullable Failure lastFailure;

    /** Set once the machine is dropped, when a call may still be on its way in or out. */
    private volatile @Nullable Totals heir;

    private long @Nullable [] passedOn;

    void fail(Failure failure) {
        lastFailure = failure;
        failed.increment();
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

    private synchronized void passOnTo(Totals to) {
        long[] before = passedOn == null ? new long[4] : passedOn;
        long[] now = {successful.sum(), failed.sum(), ignored.sum(), rejected.sum()};
        to.successful.add(now[0] - before[0]);
        to.failed.add(now[1] - before[1]);
        to.ignored.add(now[2] - before[2]);
        to.rejected.add(now[3] - before[3]);
        passedOn = now;
    }

    Reading read(State state) {
        return new Reading(
                state.kind(),
                state.consecutiveFailures(),
                successful.sum(),
                failed.sum(),
                ignored.sum(),
                rejected.sum());
    }
}
