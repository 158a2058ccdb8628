package dev.retrofuse.agent.status;

import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How often one fallback entry answered, failed or was skipped. */
public final class FallbackCounts {
    /** Its position and what it is: {@code 1: fetchFromReplica}. */
    public final String label;

    public final LongAdder answered = new LongAdder();
    public final LongAdder failed = new LongAdder();

    /** Not called: its breaker was open, it had nothing stored, or it is for another cause. */
    public final LongAdder skipped = new LongAdder();

    /** A method's breaker; null for the other kinds of entry. A reload may change it. */
    public volatile @Nullable String breaker;

    FallbackCounts(String label) {
        this.label = label;
    }
}
