package dev.retrofuse.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppLogIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @BeforeEach
    void isSlow() {
        Needs.minutes();
    }

    @ParameterizedTest
    @CsvSource({"org.slf4j:slf4j-simple:1.7.36, 8", "org.apache.logging.log4j:log4j-slf4j2-impl:2.26.1, 17"})
    void linesGoToTheAppsLogOnceTheAppHasStartedIt(String provider, int jdk) throws Exception {
        Files.writeString(folder.resolve("app-log4j2.properties"), """
                appender.file.type = File
                appender.file.name = file
                appender.file.fileName = app.log
                appender.file.layout.type = PatternLayout
                appender.file.layout.pattern = %p %c - %m%n
                rootLogger = INFO, file
                """);
        try (Child app = start(provider, jdk)) {
            app.ask("up");
            app.awaitLog("retrofuse INFO rule prices protects Prices#fetch");

            app.ask("start");
            app.ask("down");

            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(folder.resolve("app.log"))
                            .content()
                            .contains(
                                    "INFO app - started", "WARN dev.retrofuse - breaker prices[down]: CLOSED -> OPEN"));
            assertThat(app.finish().err()).doesNotContain("CLOSED -> OPEN", "fault while");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"org.slf4j:slf4j-api:2.0.20", "org.slf4j:slf4j-nop:2.0.20"})
    void linesStayOnStderrIfTheAppsLogWouldDropThem(String provider) throws Exception {
        try (Child app = start(provider, 17)) {
            app.ask("start");
            app.ask("down");

            assertThat(app.finish().err()).contains("retrofuse WARN breaker prices[down]: CLOSED -> OPEN");
        }
    }

    private Child start(String provider, int jdk) throws IOException {
        return Host.of(folder, jdk, "Logging", provider)
                .agent(Host.RULES)
                .env("RETROFUSE_LOG_TO", "slf4j")
                .start("Logging");
    }
}
