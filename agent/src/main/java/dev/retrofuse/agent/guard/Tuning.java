package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Settings;
import java.util.Map;

/** A breaker's whole configuration. One object serves it and all its keys, until a reload replaces it. */
public final class Tuning {
    final Settings settings;
    final Map<String, Object> description;

    /** Zero if no rule gives the breaker a key. */
    public int maxKeys;

    public boolean observed;
    public int maxConcurrent = Slots.UNLIMITED;

    /** Zero for no rate limit. */
    public int rateCalls;

    public long ratePeriodNanos;
    public long maxWaitNanos;

    public Tuning(Settings settings, Map<String, Object> description) {
        this.settings = settings;
        this.description = description;
    }

    boolean hasLimits() {
        return maxConcurrent != Slots.UNLIMITED || rateCalls > 0;
    }

    /** Whether a {@link Stopwatch} can do all that an admitted call needs. */
    boolean suitsStopwatch() {
        return !observed
                && !hasLimits()
                && (settings.slowCall == null || settings.slowCall.compareTo(Patrol.INTERVAL) >= 0);
    }

    boolean timesCalls() {
        return observed || settings.slowCall != null;
    }
}
