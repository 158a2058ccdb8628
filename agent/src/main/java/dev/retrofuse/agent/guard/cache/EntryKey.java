package dev.retrofuse.agent.guard.cache;

import dev.retrofuse.agent.guard.breaker.KeyLength;
import dev.retrofuse.agent.guard.call.Call;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A cache entry's key. Its parts are copies, made before the call ran, of objects that the app may go on to change. */
public final class EntryKey {
    private final @Nullable String breakerKey;
    private final List<?> parts;
    private final int hash;

    private volatile BooleanSupplier originalsUnchanged;

    /** @param originalsUnchanged whether the objects that were copied are still equal to their copies */
    public EntryKey(Call call, List<?> copies, BooleanSupplier originalsUnchanged) {
        this.parts = copies;
        this.breakerKey = call.key == null ? null : KeyLength.limit(call.key);
        this.hash = 31 * Objects.hashCode(breakerKey) + parts.hashCode();
        this.originalsUnchanged = originalsUnchanged;
    }

    /** Whether the key's objects stayed as they were while the call ran. If not, its result may be for another key. */
    boolean isIntact(Call call) {
        boolean intact = originalsUnchanged.getAsBoolean();
        if (!intact) {
            call.method.gate.rule.problem(
                    "key: the method changes an object in its cache key, or its caller does meanwhile, so"
                            + " its result is not kept; key on paths to what stays the same");
        }
        return intact;
    }

    /** So that a cache does not keep the app's own objects alive. */
    void forgetOriginals() {
        originalsUnchanged = () -> true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof EntryKey
                        && hash == ((EntryKey) other).hash
                        && Objects.equals(breakerKey, ((EntryKey) other).breakerKey)
                        && parts.equals(((EntryKey) other).parts));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
