package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.status.CallListener;
import org.jspecify.annotations.Nullable;

/** One copy of a tracing library. */
public interface Spans {
    /** What records events on this thread's current span; null if there is none, or it is not sampled. */
    @Nullable
    CallListener current();
}
