package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.DURATION;
import static dev.retrofuse.agent.config.read.Scalars.PERCENT;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings under {@code inject}. With neither a delay nor an exception, it throws a {@code RuntimeException}. */
public final class InjectSpec {
    static final SettingGroup SETTINGS = new SettingGroup("inject", "under inject", "A fault to inject.");

    private static final Setting<Double> RATE =
            SETTINGS.withDefault("rate", PERCENT, "100%", "The share of calls that get it, such as 10%.");
    private static final Setting<Duration> DELAY =
            SETTINGS.withDefault("delay", DURATION, "0s", "How long to hold each such call.");
    private static final Setting<String> EXCEPTION = SETTINGS.optional(
            "exception", TEXT.map(NamePattern::className), "The class name of the exception to throw.");

    public final double percent;
    public final Duration delay;
    public final @Nullable String exception;

    InjectSpec(Section section) {
        percent = section.get(RATE);
        delay = section.get(DELAY);
        exception = delay.isZero()
                ? section.getOrDefault(EXCEPTION, "java.lang.RuntimeException")
                : section.find(EXCEPTION);
    }
}
