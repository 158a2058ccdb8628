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

    void fail(Failure failure) {
        lastFailure = failure;
        failed.increment();
    }

    void add(Totals other) {
        successful.add(other.successful.sum());
        failed.add(other.failed.sum());
        ignored.add(other.ignored.sum());
        rejected.add(other.rejected.sum());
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
