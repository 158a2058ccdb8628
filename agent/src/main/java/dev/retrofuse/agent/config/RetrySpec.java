package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.COUNT;
import static dev.retrofuse.agent.config.read.Scalars.DURATION;
import static dev.retrofuse.agent.config.read.Scalars.PERCENT;

import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings under {@code retry}. */
public final class RetrySpec {
    static final SettingGroup SETTINGS = new SettingGroup("retry", "under retry", "How a failed call is tried again.");

    private static final Setting<Integer> ATTEMPTS =
            SETTINGS.withDefault("attempts", COUNT, "3", "How many tries in all, the first included.");
    private static final Setting<Duration> DELAY = SETTINGS.withDefault(
            "delay", DURATION, "100ms", "The wait before the first retry. It doubles each time, with jitter.");
    private static final Setting<Duration> MAX_DELAY =
            SETTINGS.withDefault("max-delay", DURATION, "5s", "The longest wait between tries.");
    private static final Setting<Double> BUDGET =
            SETTINGS.optional("budget", PERCENT, "Caps retries as a share of recent calls, such as 20%.");

    public final int attempts;
    public final Duration delay;
    public final Duration maxDelay;

    /** In percent of recent calls; null for no budget. */
    public final @Nullable Double budget;

    RetrySpec(Section section) {
        attempts = section.get(ATTEMPTS);
        delay = section.get(DELAY);
        Duration cap = section.get(MAX_DELAY);
        if (!section.has(MAX_DELAY) && delay.compareTo(cap) > 0) {
            // A first delay beyond the default cap is intended, so it becomes the cap.
            cap = section.getOrDefault(MAX_DELAY, String.valueOf(section.effective.get(DELAY.name)));
        }
        maxDelay = cap;
        budget = section.find(BUDGET);
    }
}
