package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.limit.Bulkhead;
import dev.retrofuse.internal.Settings;
import java.util.Map;

/** A breaker's whole configuration. One object serves it and all its keys, until a reload replaces it. */
public final class BreakerConfig {
    final Settings settings;
    final Map<String, Object> description;

    /** Zero if no rule gives the breaker a key. */
    public int maxKeys;

    public boolean observed;
    public int maxConcurrent = Bulkhead.UNLIMITED;

    /** Zero for no rate limit. */
    public int rateCalls;

    public long ratePeriodNanos;
    public long maxWaitNanos;

    public BreakerConfig(Settings settings, Map<String, Object> description) {
        this.settings = settings;
        this.description = description;
    }

    boolean hasLimits() {
        return maxConcurrent != Bulkhead.UNLIMITED || rateCalls > 0;
    }

    boolean timesCalls() {
        return observed || settings.slowCall != null;
    }
}
