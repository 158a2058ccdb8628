package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Redis;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JedisIT {
    private static final String PRESET = "jedis";
    private static final String REJECTION = "redis.clients.jedis.exceptions.JedisConnectionException";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"2.9.0, 8,", "3.10.0, 8,", "4.0.0, 8, PooledCache", "8.0.2, 17, ClientCache"})
    void guardsTheClient(String version, int jdk, String unifiedClient) throws Exception {
        boolean unified = unifiedClient != null;
        App.Builder sources =
                unified ? App.of("jedis/" + unifiedClient + ".java", "jedis/Cache.java") : App.of("jedis/Cache.java");
        try (Redis redis = new Redis();
                App app = sources.libraries("redis.clients:jedis:" + version)
                        .jdk(jdk)
                        .start()) {
            Scenario scenario =
                    new Scenario(PRESET, redis).style("fromPool", REJECTION).style("onItsOwnConnection", REJECTION);
            (unified ? scenario.style("unified", REJECTION) : scenario).run(app);

            app.call("borrow", redis.port);
            assertThat(app.assertCounts("waitForAJob", redis.port, PRESET, Counts.NONE))
                    .matches(Outcome::succeeded);
            if (unified) {
                assertThat(app.assertCounts("unifiedWaitForAJob", redis.port, PRESET, Counts.NONE))
                        .matches(Outcome::succeeded);
            }
            Verdicts verdicts = new Verdicts(app, PRESET);
            aRejectionLeavesTheConnectionInStep(app, verdicts, redis.port);
            judgesReplies(app, verdicts, redis.port);
            assertThat(app.status().problems()).isEmpty();
        }
    }

    /** The preset names the methods of every version, and none of that is a problem. */
    @ParameterizedTest
    @CsvSource({"2.9.0, true", "4.0.0, false"})
    void checkFindsOnlyTheMethodsOfTheAppsVersion(String version, boolean old, @TempDir Path folder) throws Exception {
        Needs.minutes();
        Files.writeString(folder.resolve("retrofuse.yaml"), "protect: [preset: jedis]");
        List<String> command = new ArrayList<>(List.of("-jar", Jvm.AGENT_JAR.toString(), "check", "retrofuse.yaml"));
        for (String jar : Libraries.classPath("redis.clients:jedis:" + version).split(File.pathSeparator, -1)) {
            command.addAll(List.of("--app", jar));
        }

        Child check = Jvm.in(folder).run(command.toArray(String[]::new)).assertSucceeded();

        assertThat(check.err()).isEmpty();
        assertThat(check.out().contains("redis.clients.jedis.Jedis#get(")).isEqualTo(old);
    }

    private static void aRejectionLeavesTheConnectionInStep(App app, Verdicts verdicts, int port) throws Exception {
        String breaker = PRESET + "[127.0.0.1:" + port + "]";
        assertThat(verdicts.counts("increment", port, Counts.successful(1)).text())
                .isEqualTo("1");

        app.operate(breaker, "forceOpen");
        assertThat(verdicts.counts("increment", port, Counts.rejected(1)))
                .matches(outcome -> outcome.failedWith(REJECTION));
        assertThat(verdicts.counts("pipeline", port, Counts.NONE).text()).isEqualTo("3");
        assertThat(verdicts.counts("transaction", port, Counts.NONE).text()).isEqualTo("[4]");
        assertThat(verdicts.counts("giveBack", port, Counts.NONE).text())
                .as("idle connections")
                .isEqualTo("1");

        app.operate(breaker, "reset");
        app.call("borrow", port);
        assertThat(app.call("increment", port).text()).isEqualTo("5");
    }

    private static void judgesReplies(App app, Verdicts verdicts, int port) throws Exception {
        verdicts.fails("wrongCommand", port, "WRONGTYPE", Counts.successful(1));
        verdicts.fails("answerMisconf", port, "MISCONF", Counts.failed(1));
        assertThat(verdicts.counts("subscribe", port, Counts.successful(1))).matches(Outcome::succeeded);
        assertThat(app.call("allowOneClient", port)).matches(Outcome::succeeded);
        assertThat(verdicts.counts("onItsOwnConnection", port, Counts.failed(1)))
                .matches(outcome -> !outcome.succeeded());
    }
}
