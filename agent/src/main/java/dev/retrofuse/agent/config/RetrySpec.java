package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings under {@code retry}. */
public final class RetrySpec {
    public final int attempts;
    public final Duration delay;
    public final Duration maxDelay;

    /** In percent of recent calls; null for no budget. */
    public final @Nullable Double budget;

    RetrySpec(Section section) {
        attempts = section.orDefault("attempts", Scalars::count, "3");
        delay = section.orDefault("delay", Scalars::duration, "100ms");
        // A first delay beyond the default cap is meant, and becomes the cap.
        String defaultCap =
                delay.compareTo(Duration.ofSeconds(5)) > 0 ? String.valueOf(section.effective.get("delay")) : "5s";
        maxDelay = section.orDefault("max-delay", Scalars::duration, defaultCap);
        budget = section.optional("budget", Scalars::percent);
    }
}
