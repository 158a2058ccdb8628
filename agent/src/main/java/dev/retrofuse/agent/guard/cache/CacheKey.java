package dev.retrofuse.agent.guard.cache;

import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cache's {@code key}. Each call's is read once, before the body can change the arguments. */
public final class CacheKey {
    private final Function<Call, @Nullable EntryKey> reader;
    private final boolean needsBreakerKey;
    private final Attribute<Optional<EntryKey>> read = new Attribute<>();

    /**
     * @param reader gives null if a path gave null, or the key cannot be copied
     * @param needsBreakerKey entries are separate for each breaker key, so a call whose key is null shares with nobody
     */
    public CacheKey(Function<Call, @Nullable EntryKey> reader, boolean needsBreakerKey) {
        this.reader = reader;
        this.needsBreakerKey = needsBreakerKey;
    }

    /** Null if nothing may be stored or served. */
    @Nullable
    EntryKey of(Call call) {
        Optional<EntryKey> key = read.get(call);
        if (key == null) {
            // Set first, so that after a fault it is not read later, when the arguments may have changed.
            read.set(call, Optional.empty());
            key = Optional.ofNullable(needsBreakerKey && call.key == null ? null : reader.apply(call));
            read.set(call, key);
        }
        return key.orElse(null);
    }
}
