package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.status.FallbackCounts;

/** The {@code last-good} fallback: remembers the body's successful results, and serves the newest under a key. */
public final class LastGood extends Fallback {
    final CacheKey key;
    private final ResultCache cache;

    public LastGood(FallbackCounts counts, CacheKey key, ResultCache cache) {
        super(counts);
        this.key = key;
        this.cache = cache;
    }

    Step<Call> remembering(Step<Call> primary) {
        return call -> {
            EntryKey entry = call.cacheKey(key);
            return primary.run(call).then(outcome -> {
                if (entry != null
                        && outcome.kind == Outcome.Kind.SUCCESS
                        && outcome.isWorthKeeping()
                        && entry.isIntact(call.rule)) {
                    cache.put(entry, outcome.value());
                }
                return outcome;
            });
        };
    }

    @Override
    Pending answer(Call call, boolean first) {
        EntryKey entry = call.cacheKey(key);
        Outcome kept = entry == null ? null : cache.get(entry);
        return kept == null ? Outcome.SKIPPED : kept;
    }
}
