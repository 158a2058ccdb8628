package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Circuit;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.Transition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of the agent's breakers, as its observers and controls know it. */
public interface BreakerView extends Circuit {
    boolean isForced();

    /** True if its rules only observe: it counts and changes state, but refuses nothing. */
    boolean isObserved();

    @Nullable
    Failure lastFailure();

    /** The latest few, oldest first. */
    List<Transition> recentTransitions();

    Settings settings();

    /** Its config keys and their values in force, limits included. */
    Map<String, Object> describeSettings();

    /** Null unless its calls are timed anyway: in observe mode, or for a {@code timeout} or {@code slow-call}. */
    @Nullable
    Observations observations();
}
