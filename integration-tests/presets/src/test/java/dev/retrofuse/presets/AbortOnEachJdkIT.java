package dev.retrofuse.presets;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Postgres;
import dev.retrofuse.testing.SkipEachTest;
import dev.retrofuse.testing.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code timeout-mode: abort} on each JDK's own socket classes. The scenarios are in {@code apps/abort}. */
@ExtendWith(SkipEachTest.class)
class AbortOnEachJdkIT {
    private static final Path MODULE = Jvm.CHECKOUT.resolve("integration-tests/presets");
    private static final Path APP = MODULE.resolve("src/test/resources/apps/abort");

    /** Fifteen ways to block, each at the deadline and after it, and two pools. */
    private static final int BLOCKED_CALLS = 32;

    private static final int BYSTANDERS = 10;

    @TempDir
    static Path folder;

    static Path classes;
    static Path keys;
    static Postgres postgres;

    @BeforeAll
    static void compileTheAppAndStartTheDatabase() throws Exception {
        postgres = new Postgres();
        List<String> sources = new ArrayList<>();
        for (String name : List.of("Main", "Calls", "Peer", "Blocked", "Pools", "Bystanders")) {
            sources.add(Files.readString(APP.resolve(name + ".java")));
        }
        classes = Sources.compile(
                folder.resolve("classes"),
                List.of("--release", "8", "-cp", Jvm.testClassPath()),
                sources.toArray(String[]::new));
        keys = Keys.create(folder);
    }

    @AfterAll
    static void stopTheDatabase() throws Exception {
        if (postgres != null) {
            postgres.close();
        }
    }

    @ParameterizedTest(name = "Java {0}, with the old socket implementation: {1}")
    @CsvSource({"8, true", "11, true", "17, true", "17, false", "21, false", "25, false"})
    void aBlockedCallEndsAtTheDeadlineAndNoOtherSocketIsTouched(int release, boolean plainSockets) throws Exception {
        boolean virtualThreads = release >= 21;

        Child app = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .agent(Files.readString(APP.resolve("retrofuse.yaml")))
                .options(
                        "-Djdk.net.usePlainSocketImpl=" + plainSockets,
                        "-Djavax.net.ssl.trustStore=" + keys,
                        "-Djavax.net.ssl.keyStore=" + keys,
                        "-Djavax.net.ssl.keyStorePassword=" + Keys.PASSWORD)
                .classPath(
                        classes,
                        release == 8
                                ? MODULE.resolve("target/old-libraries/HikariCP.jar")
                                : jarOf(HikariDataSource.class),
                        jarOf(Class.forName("org.postgresql.Driver")),
                        jarOf(org.slf4j.Logger.class))
                .run("Main", postgres.url(), String.valueOf(virtualThreads))
                .assertSucceeded();

        assertThat(app.out().lines())
                .as("%s", app)
                .allMatch(line -> line.endsWith(": ok"))
                .hasSize(BLOCKED_CALLS * (virtualThreads ? 2 : 1) + BYSTANDERS);
        assertThat(app.err()).doesNotContain("fault while", "cannot");
    }

    private static Path jarOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
