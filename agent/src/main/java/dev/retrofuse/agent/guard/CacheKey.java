package dev.retrofuse.agent.guard;

import org.jspecify.annotations.Nullable;

/** Reads a cache's {@code key} from a call. */
public interface CacheKey {
    /** Null if a path gave null, or the key cannot be copied. */
    @Nullable
    EntryKey of(Call call);
}
