package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.limit.Bulkhead;
import dev.retrofuse.internal.Settings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A breaker's whole configuration. It serves the keys that have none of their own too, until a reload replaces it. */
public final class BreakerConfig {
    final Settings settings;
    final Map<String, Object> description;

    /** Zero if no rule gives the breaker a key. */
    public int maxKeys;

    public boolean observed;
    public int maxConcurrent = Bulkhead.UNLIMITED;

    /** If only fallbacks use it, the names of their rules' breakers. */
    public Set<String> primaries = Collections.emptySet();

    /** Zero for no rate limit. */
    public int rateCalls;

    public long ratePeriodNanos;
    public long maxWaitNanos;

    /** The first whose test a key passes is that key's. */
    public final Map<Predicate<String>, BreakerConfig> ofKeys = new LinkedHashMap<>(0);

    public BreakerConfig(Settings settings, Map<String, Object> description) {
        this.settings = settings;
        this.description = description;
    }

    BreakerConfig forKey(String key) {
        for (Map.Entry<Predicate<String>, BreakerConfig> entry : ofKeys.entrySet()) {
            if (entry.getKey().test(key)) {
                return entry.getValue();
            }
        }
        return this;
    }

    boolean holdsForAny(Predicate<BreakerConfig> test) {
        return test.test(this) || (!ofKeys.isEmpty() && ofKeys.values().stream().anyMatch(test));
    }

    boolean hasLimits() {
        return maxConcurrent != Bulkhead.UNLIMITED || rateCalls > 0;
    }

    boolean timesCalls() {
        return observed || settings.slowCall != null;
    }
}
