package dev.retrofuse.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MicrometerIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @BeforeEach
    void isSlow() {
        Needs.minutes();
    }

    /** This version throws where Prometheus would get one metric with differing tags. */
    @Test
    void aCommonTagThatComesLateReachesEveryMeterAndHarmsNothing() throws Exception {
        try (Child app = start(Host.RULES)) {
            app.ask("export");
            app.ask("eu");
            awaitCalls(app, "{name=\"prices[eu]\",outcome=\"successful\",} 1.0");

            app.ask("tag");
            app.ask("us");
            awaitCalls(app, "{name=\"prices[us]\",outcome=\"successful\",team=\"shop\",} 1.0");
            app.ask("export");

            awaitCalls(app, "{name=\"prices[eu]\",outcome=\"successful\",team=\"shop\",} 1.0");
            assertThat(app.finish().assertSucceeded().err()).doesNotContain("fault while");
        }
    }

    /** A registry that reports increments would take the old meter's fall to zero for a negative count. */
    @Test
    void aKeyThatComesBackAfterItsEvictionGetsNewMeters() throws Exception {
        try (Child app = start(Host.RULES.replace("threshold: 3", "max-keys: 1"))) {
            app.ask("export");
            app.ask("eu");
            app.ask("eu");
            awaitCalls(app, "{name=\"prices[eu]\",outcome=\"successful\",} 2.0");
            String first = app.ask("meter");

            app.ask("us");
            app.ask("eu");

            awaitCalls(app, "{name=\"prices[eu]\",outcome=\"successful\",} 1.0");
            assertThat(app.ask("meter")).isNotIn(first, "null");
        }
    }

    private Child start(String rules) throws IOException {
        return Host.of(folder, 8, "Metered", "io.micrometer:micrometer-registry-prometheus:1.5.17")
                .agent(rules + "telemetry: micrometer")
                .start("Metered");
    }

    private static void awaitCalls(Child app, String series) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(app.ask("scrape")).contains("retrofuse_breaker_calls_total" + series));
    }
}
