package dev.retrofuse.agent.status;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What an auto breaker has learnt, and what it is doing about it. */
public final class AutoReport {
    /** One plain sentence, with the figures that decided it. */
    public final String explanation;

    /** Null until a call has succeeded. */
    public final @Nullable Duration usualLatency;

    /** In calls a second. */
    public final double usualRate;

    public final int running;

    /** Those of the running calls that have taken far longer than is usual. */
    public final int overdue;

    /** How many calls may run at once while it is half-open; otherwise null. */
    public final @Nullable Integer limit;

    public AutoReport(
            String explanation,
            @Nullable Duration usualLatency,
            double usualRate,
            int running,
            int overdue,
            @Nullable Integer limit) {
        this.explanation = explanation;
        this.usualLatency = usualLatency;
        this.usualRate = usualRate;
        this.running = running;
        this.overdue = overdue;
        this.limit = limit;
    }

    /** To the microsecond. */
    public @Nullable Double usualLatencyMillis() {
        return usualLatency == null ? null : Math.round(usualLatency.toNanos() / 1e3) / 1e3;
    }
}
