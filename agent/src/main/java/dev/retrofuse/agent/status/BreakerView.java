package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Circuit;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.Transition;
import java.time.Duration;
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

    /** Like {@link #read}, but it never causes a transition. */
    Reading peek();

    BreakerHistory history();

    /** For a key's breaker, the name of the one that the config declares; else null. */
    @Nullable
    String parent();

    /** If only fallbacks use it, the breakers of the calls that they stand in for; else none. */
    List<BreakerView> primaries();

    /** How long its latest probe has been running; null if none is. */
    @Nullable
    Duration probeAge();

    /** Whether it was the fleet that opened it, and no probe of its own has ended since. */
    default boolean isOpenedByFleet() {
        Transition latest = history().transitions().latestVerdict();
        return latest != null && latest.trigger == Transition.Trigger.FLEET;
    }

    /** Does nothing unless it is closed, and not by force. */
    void openForFleet(String detail);

    Settings settings();

    /** Its config keys and their values in force, limits included. */
    Map<String, Object> describeSettings();

    /** Null unless it is on auto. */
    @Nullable
    AutoReport auto();

    /** Null unless its calls are timed anyway: in observe mode, or for a {@code timeout} or {@code slow-call}. */
    @Nullable
    Observations observations();
}
