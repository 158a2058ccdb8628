package dev.retrofuse.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The endpoint and the app share a JVM, and neither settles anything for the other. */
class HostUntouchedIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {8, 11, 17, 21, 25})
    void theAppsLogManagerAndHttpServerAreLeftForItToConfigure(int release) throws Exception {
        Path classes = folder.resolve("classes.log");
        Files.writeString(folder.resolve("logging.properties"), "");
        Jvm java = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .agent(Shop.CONFIG)
                .options("-Djava.util.logging.config.file=logging.properties")
                .options("-Djava.util.logging.manager=com.acme.NotOnTheClassPathYet")
                .options("-Dcom.sun.net.httpserver.HttpServerProvider=com.acme.TheAppsOwn");
        if (release > 8) {
            java.options("-Xlog:class+load:file=" + classes.getFileName());
        }
        try (Shop shop = new Shop(folder, java)) {
            shop.trip("eu", "down");
            assertThat(shop.get("/")).contains("<title>Retrofuse");
            assertThat(shop.get("/status")).contains("pricing[eu]");
            assertThat(shop.get("/metrics")).contains("pricing[eu]");
            shop.reload(Shop.RULES);

            // A LogManager that starts complains on stderr of the missing class.
            assertThat(shop.jvm.finish().assertSucceeded().err().lines())
                    .allMatch(line -> line.contains(" retrofuse "));
        }
        if (release > 8) {
            assertThat(Files.readAllLines(classes))
                    .filteredOn(line -> line.contains("sun.net.httpserver.ServerConfig "))
                    .singleElement()
                    .asString()
                    .doesNotContain("jrt:");
        }
    }

    @Test
    void prometheusLoadsAtTheFirstScrapeAndReadsNoneOfTheAppsSettings() throws Exception {
        Path classes = folder.resolve("classes.log");
        Files.writeString(folder.resolve("prometheus.properties"), "io.prometheus.exporter.httpServer.port=none");
        Jvm java = Jvm.in(folder)
                .agent(Shop.CONFIG)
                .options("-Xlog:class+load:file=" + classes.getFileName())
                .options("-Dprometheus.config=prometheus.properties")
                .options("-Dio.prometheus.exporter.includeCreatedTimestamps=perhaps")
                .env("PROMETHEUS_CONFIG", "missing.properties")
                .env("IO_PROMETHEUS_EXPORTER_INCLUDE_CREATED_TIMESTAMPS", "perhaps");
        try (Shop shop = new Shop(folder, java)) {
            shop.get("/status");
            assertThat(classes).content().doesNotContain("prometheus");

            assertThat(shop.get("/metrics")).contains("retrofuse_breaker_state");

            assertThat(classes)
                    .content()
                    .contains("dev.retrofuse.shaded.prometheus")
                    .doesNotContain("PrometheusProperties", "io.prometheus");
        }
    }

    @Test
    void aRuntimeWithoutTheServerModuleIsOneWarning() throws Exception {
        Jvm java = Jvm.in(folder).agent(Shop.CONFIG).options("--limit-modules=java.base,java.instrument");
        try (Shop shop = new Shop(folder, java)) {
            shop.reload(Shop.CONFIG + "# again");

            shop.trip("eu", "down");
            assertThat(shop.logged("HTTP")).singleElement().asString().contains("WARN", "no jdk.httpserver module");
        }
    }

    @Test
    void itNeedsNoModuleButTheServers() throws Exception {
        Jvm java = Jvm.in(folder).agent(Shop.CONFIG).options("--limit-modules=java.instrument,jdk.httpserver");
        try (Shop shop = new Shop(folder, java)) {
            assertThat(shop.get("/status")).contains("pricing");
            assertThat(shop.get("/metrics")).contains("pricing");
        }
    }
}
