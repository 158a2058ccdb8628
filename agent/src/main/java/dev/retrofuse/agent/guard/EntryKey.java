package dev.retrofuse.agent.guard;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cache entry's key. Its parts are the app's objects, which the app may change; so it keeps the hash that it had at
 * first, and can always be found again to be removed.
 */
final class EntryKey {
    private final List<?> parts;
    private final int hash;

    EntryKey(@Nullable String breakerKey, List<?> cacheKey) {
        parts = Arrays.asList(breakerKey, cacheKey);
        hash = parts.hashCode();
    }

    /** Whether the body has left the key's objects as they were. If not, an equal call could never find this entry. */
    boolean isIntact(Rule rule) {
        boolean intact = parts.hashCode() == hash;
        if (!intact) {
            rule.status.problem(
                    "key: the method changes an object in its cache key, so its result is not kept; key on paths to what stays the same");
        }
        return intact;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof EntryKey
                        && hash == ((EntryKey) other).hash
                        && parts.equals(((EntryKey) other).parts));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
