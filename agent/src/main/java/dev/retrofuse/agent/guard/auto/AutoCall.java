package dev.retrofuse.agent.guard.auto;

import dev.retrofuse.internal.Ending;
import org.jspecify.annotations.Nullable;

/**
 * One call that an auto breaker counts as running; it can serve another once it has ended. As in the admission that
 * owns it, {@link #cohort} is written right after the one atomic update that it stands for.
 */
public final class AutoCall {
    private @Nullable AutoBreaker breaker;
    private RunningCalls.@Nullable Cohort cohort;
    private long start;

    public void begin(AutoBreaker on, long now) {
        if (breaker != on) {
            breaker = on;
        }
        start = now;
        RunningCalls.Cohort joined = on.running.current();
        joined.incrementAndGet();
        cohort = joined;
        on.started(now);
    }

    /** Does nothing unless the call is running. */
    public void end(Ending ending) {
        RunningCalls.Cohort joined = cohort;
        AutoBreaker on = breaker;
        if (joined != null && on != null) {
            joined.decrementAndGet();
            cohort = null;
            on.ended(start, ending);
        }
    }
}
