package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.PERCENT;
import static dev.retrofuse.agent.config.read.Scalars.POSITIVE_DURATION;

import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import java.time.Duration;

/** The settings under {@code hedge}. */
public final class HedgeSpec {
    static final SettingGroup SETTINGS =
            new SettingGroup("hedge", "under hedge", "When a second attempt starts beside the first.");

    private static final Setting<Duration> DELAY =
            SETTINGS.required("delay", POSITIVE_DURATION, "100ms", "How long the first attempt runs alone.");
    private static final Setting<Double> BUDGET =
            SETTINGS.withDefault("budget", PERCENT, "10%", "Caps second attempts as a share of recent calls.");

    public final Duration delay;

    /** In percent of recent calls. */
    public final double budget;

    HedgeSpec(Section section) {
        Duration written = section.find(DELAY);
        delay = written == null ? Duration.ZERO : written;
        budget = section.get(BUDGET);
    }
}
