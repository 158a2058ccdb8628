package dev.retrofuse.agent.status;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Transition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is remembered of one breaker's transitions. It is immutable, so that a reader needs no lock. */
@SuppressWarnings("EnumOrdinal") // Only as an index into its own arrays.
public final class TransitionLog {
    static final TransitionLog EMPTY =
            new TransitionLog(Collections.emptyList(), new long[CircuitState.values().length], null, null);

    private static final int REMEMBERED = 20;

    /** The latest few, oldest first. */
    public final List<Entry> recent;

    /** The latest transition out of {@code CLOSED}, however many probes have followed it; null once it has closed again. */
    final @Nullable Transition leftClosed;

    /** The latest transition into it. */
    final @Nullable Transition closed;

    private final long[] timesEntered;

    private TransitionLog(
            List<Entry> recent, long[] timesEntered, @Nullable Transition leftClosed, @Nullable Transition closed) {
        this.recent = Collections.unmodifiableList(recent);
        this.timesEntered = timesEntered;
        this.leftClosed = leftClosed;
        this.closed = closed;
    }

    TransitionLog with(Transition next, boolean observed) {
        List<Entry> entries = new ArrayList<>(recent.subList(recent.size() < REMEMBERED ? 0 : 1, recent.size()));
        entries.add(new Entry(next, observed));
        long[] counts = timesEntered.clone();
        counts[next.to.ordinal()]++;
        if (next.to == CircuitState.CLOSED) {
            return new TransitionLog(entries, counts, null, next);
        }
        return new TransitionLog(entries, counts, next.from == CircuitState.CLOSED ? next : leftClosed, closed);
    }

    long timesEntered(CircuitState state) {
        return timesEntered[state.ordinal()];
    }

    /** The latest one that was not to half-open, which the mere passing of time can cause. */
    @Nullable
    Transition latestVerdict() {
        Transition latest = null;
        for (Entry entry : recent) {
            latest = entry.transition.to == CircuitState.HALF_OPEN ? latest : entry.transition;
        }
        return latest;
    }

    /** One transition. */
    public static final class Entry {
        public final Transition transition;

        /** Whether the breaker was only observing at that time. */
        public final boolean observed;

        private Entry(Transition transition, boolean observed) {
            this.transition = transition;
            this.observed = observed;
        }
    }
}
