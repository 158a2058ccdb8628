package dev.retrofuse.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each command, flag, exit status and start-up option of the release. */
class CommandsIT {
    private static final String CONFIG = "protect: [{name: prices, method: Shop#price}]";

    @TempDir
    Path folder;

    private Path classes;

    @BeforeEach
    void prepare() throws IOException {
        classes = Fixtures.compileShop(folder);
        Files.writeString(folder.resolve("good.yaml"), CONFIG);
        Files.writeString(folder.resolve("unfit.yaml"), CONFIG.replace("#price", "#prize"));
        Files.writeString(folder.resolve("invalid.yaml"), "protekt: []");
    }

    @ParameterizedTest
    @EnumSource
    void commandsOnFiles(Version version) throws Exception {
        String api = version.apiJar().toString();
        assertThat(succeed(version, "--version")).containsPattern("\\d+\\.\\d+\\.\\d+");
        assertThat(succeed(version, "help"))
                .contains("check", "suggest", "attach", "detach", "status", "open", "close", "reset");
        assertThat(succeed(version, "help", "status")).contains("--json", "--watch");
        assertThat(succeed(version, "check", "good.yaml", "--app", "classes", "--app", api))
                .contains("Shop#price(String)");
        assertThat(version.run(folder, "check", "unfit.yaml", "--app", "classes", "--app", api)
                        .exitStatus())
                .isEqualTo(1);
        assertThat(version.run(folder, "check", "invalid.yaml").exitStatus()).isEqualTo(2);
        assertThat(version.run(folder, "no-such-command").exitStatus()).isEqualTo(2);

        Path client = Sources.compile(folder.resolve("client"), """
                package com.acme;
                public class Client {
                    public int fetch(java.net.HttpURLConnection to) throws Exception { return to.getResponseCode(); }
                }
                """);
        String suggested = succeed(version, "suggest", client.toString());
        assertThat(suggested).contains("mode: observe", "com.acme.Client#fetch", "preset: http-url-connection");
        Files.writeString(folder.resolve("suggested.yaml"), suggested);
        succeed(Version.TODAY, "check", "suggested.yaml", "--app", client.toString());
    }

    @ParameterizedTest
    @EnumSource
    void commandsOnAProcess(Version version) throws Exception {
        try (Child shop = shop().start("Shop")) {
            assertThat(shop.ask("running")).isEqualTo("false");
            String pid = String.valueOf(shop.pid());
            succeed(version, "attach", pid, "good.yaml");
            assertThat(shop.ask("price tea")).startsWith("tea");

            succeed(version, "open", pid, "prices");
            assertThat(shop.ask("price tea")).isEqualTo("open prices");
            assertThat(succeed(version, "status", pid)).containsPattern("prices +OPEN");
            succeed(version, "close", pid, "prices");
            assertThat(Facts.ofDocument(succeed(version, "status", pid, "--json")))
                    .contains("/breakers/prices/state = \"CLOSED\"", "/breakers/prices/forced = true");
            succeed(version, "reset", pid, "prices");
            assertThat(shop.ask("get type=CircuitBreaker,name=prices Forced")).isEqualTo("false");

            try (Child watch = version.start(Jvm.in(folder), "status", pid, "--watch")) {
                watch.awaitOutput("prices");
                succeed(version, "detach", pid);
                assertThat(watch.awaitExit().exitStatus()).isEqualTo(1);
            }
            assertThat(shop.ask("running")).isEqualTo("false");
        }
    }

    @ParameterizedTest
    @EnumSource
    void startUpOptionsAsPropertiesAndAsVariables(Version version) throws Exception {
        for (boolean asVariables : List.of(false, true)) {
            Path log = folder.resolve(asVariables + ".log");
            try (Child shop = start(version, asVariables, Map.of("config", "good.yaml", "log-file", log.toString()))) {
                assertThat(shop.ask("running")).isEqualTo("true");
                await().untilAsserted(() -> assertThat(log).content().contains("prices"));
            }
            try (Child shop = start(version, asVariables, Map.of("config", "good.yaml", "log-level", "off"))) {
                assertThat(shop.ask("running")).isEqualTo("true");
                assertThat(shop.finish().err()).isEmpty();
            }
            try (Child shop = start(version, asVariables, Map.of("config", "invalid.yaml", "on-error", "warn"))) {
                assertThat(shop.ask("price tea")).startsWith("tea");
            }
        }
        try (Child shop = start(version, false, Map.of("config", "invalid.yaml"))) {
            assertThat(shop.finish().exitStatus()).isEqualTo(2);
        }
    }

    private Child start(Version version, boolean asVariables, Map<String, String> options) throws IOException {
        Jvm jvm = shop().options("-javaagent:" + version.agentJar());
        options.forEach((name, value) -> {
            if (asVariables) {
                jvm.env("RETROFUSE_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value);
            } else {
                jvm.options("-Dretrofuse." + name + "=" + value);
            }
        });
        return jvm.start("Shop");
    }

    private Jvm shop() {
        return Jvm.in(folder).classPath(classes, Version.RELEASED.apiJar());
    }

    private String succeed(Version version, String... arguments) throws Exception {
        return version.run(folder, arguments).assertSucceeded().out();
    }
}
