package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import java.time.Duration;

/** The settings under {@code hedge}. */
public final class HedgeSpec {
    public final Duration delay;

    /** In percent of recent calls. */
    public final double budget;

    HedgeSpec(Section section) {
        Duration written = section.required("delay", Scalars::positiveDuration, "100ms");
        delay = written == null ? Duration.ZERO : written;
        budget = section.orDefault("budget", Scalars::percent, "10%");
    }
}
