package dev.retrofuse.agent.guard;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a cache's {@code key} from a call. */
public interface CacheKey {
    /** The parts of the key; null if a path gave null. */
    @Nullable
    List<?> of(Call call);
}
