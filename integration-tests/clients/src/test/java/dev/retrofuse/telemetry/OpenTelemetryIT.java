package dev.retrofuse.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.clients.Libraries;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenTelemetryIT {
    private static final String CONFIG = Host.RULES + "telemetry: [opentelemetry]\n";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @BeforeEach
    void isSlow() {
        Needs.minutes();
    }

    @ParameterizedTest
    @CsvSource({"1.15.0, 8", "1.68.0, 17"})
    void theAppsSdkGetsSpanAttributesAndMetrics(String version, int jdk) throws Exception {
        try (Child app = withSdk(version, jdk).agent(CONFIG).start("WithSdk")) {
            assertThat(app.ask("up")).isEqualTo("live {} []");
            assertThat(app.ask("down"))
                    .isEqualTo(
                            "cached {breaker=prices[down], fallback=1: value, retries=2, rule=prices} [retried, retried, fell_back]");
            assertThat(app.ask("down"))
                    .isEqualTo(
                            "cached {breaker=prices[down], fallback=1: value, rejected=open, rule=prices} [rejected, fell_back]");
            assertThat(app.ask("slow"))
                    .isEqualTo(
                            "late {breaker=slow, fallback=1: value, rule=slow, timed_out=true} [timed_out, fell_back]");
            // These events come on the agent's threads, when the span is no longer current anywhere.
            assertThat(app.ask("later"))
                    .startsWith("never {breaker=later, fallback=1: value, hedged=true, rule=later, timed_out=true}");

            assertThat(app.ask("register"))
                    .as("the agent has not installed a no-op meanwhile")
                    .isEqualTo("registered");
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(app.ask("metrics"))
                            .contains(
                                    "gauge retrofuse.breaker.state[prices[down], open]1.0",
                                    "sum retrofuse.breaker.rejections[prices[down], open]1.0",
                                    "sum retrofuse.rule.retries[prices]2.0",
                                    "sum retrofuse.rule.hedges[later]1.0",
                                    "sum retrofuse.rule.timeouts[slow]1.0"));

            Files.writeString(folder.resolve("retrofuse.yaml"), Host.RULES);
            app.awaitLog("reloaded");
            assertThat(app.ask("down")).isEqualTo("cached {} []");
            assertThat(app.ask("metrics")).isEqualTo("[]");
            assertThat(app.finish().err()).doesNotContain("fault while", "WARNING", "cannot be used");
        }
    }

    @Test
    void itIsOffByDefault() throws Exception {
        try (Child app = withSdk("1.68.0", 17).agent(Host.RULES).start("WithSdk")) {
            app.ask("register");
            assertThat(app.ask("later")).isEqualTo("never {} []");
            assertThat(app.ask("metrics")).isEqualTo("[]");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itsAgentGetsThemFromAnAppThatHasNoApi(boolean oursFirst) throws Exception {
        String theirs =
                "-javaagent:" + Libraries.classPath("io.opentelemetry.javaagent:opentelemetry-javaagent:2.34.0");
        Jvm jvm = Host.of(folder, 17, "Plain")
                .options("-Dotel.instrumentation.methods.include=Plain[request]", "-Dotel.metric.export.interval=1000")
                .options(
                        "-Dotel.traces.exporter=console",
                        "-Dotel.metrics.exporter=console",
                        "-Dotel.logs.exporter=none");
        // OpenTelemetry is to talk to nobody.
        for (String cloud : List.of("aws", "gcp", "azure")) {
            jvm.options("-Dotel.resource.providers." + cloud + ".enabled=false");
        }
        try (Child app = (oursFirst
                        ? jvm.agent(CONFIG).options(theirs)
                        : jvm.options(theirs).agent(CONFIG))
                .start("Plain")) {
            for (String call : List.of("up", "down", "down", "later")) {
                app.ask(call);
            }
            app.awaitLog("name=retrofuse.breaker.rejections").finish();

            List<String> spans = app.err()
                    .lines()
                    .filter(line -> line.contains("'Plain.request'"))
                    .toList();
            assertThat(spans).hasSize(4);
            assertThat(spans.get(0)).doesNotContain("retrofuse");
            assertThat(spans.get(1)).contains("retrofuse.retries=2", "retrofuse.fallback=1: value");
            assertThat(spans.get(2)).contains("retrofuse.rejected=open", "retrofuse.breaker=prices[down]");
            assertThat(spans.get(3)).contains("retrofuse.timed_out=true", "retrofuse.hedged=true");
            assertThat(app.err())
                    .containsPattern("name=\"prices\\[down]\", reason=\"open\"}, value=1.0")
                    .doesNotContain("fault while");
        }
    }

    private Jvm withSdk(String version, int jdk) throws IOException {
        return Host.of(
                folder,
                jdk,
                "WithSdk",
                "io.opentelemetry:opentelemetry-sdk:" + version,
                "io.opentelemetry:opentelemetry-sdk-testing:" + version);
    }
}
