package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Redis;
import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LettuceIT {
    private static final String PRESET = "lettuce";
    private static final String REJECTION = "io.lettuce.core.RedisConnectionException";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"6.0.0.RELEASE, 8", "7.9.0.RELEASE, 17"})
    void guardsEachApi(String version, int jdk) throws Exception {
        try (App app = App.of("lettuce/Lettuce.java")
                .libraries("io.lettuce:lettuce-core:" + version)
                .jdk(jdk)
                .start()) {
            Server redis = Servers.redis();
            new Scenario(PRESET, redis)
                    .style("sync", REJECTION)
                    .style("async", REJECTION)
                    .style("reactive", REJECTION)
                    .style("stream", REJECTION)
                    .run(app);

            leavesSlowCallsAloneOnAuto(app, redis.port());
            Verdicts verdicts = new Verdicts(app, PRESET);
            judgesReplies(verdicts, redis.port());
            judgesSilence(app, verdicts, redis);
            neverSplitsATransaction(app, verdicts, redis.port());
            assertThat(app.status().problems()).isEmpty();
            app.assertNoCredentialShows();
        }
    }

    @Test
    void aNodeThatSendsACommandOnHasAnswered(@TempDir Path folder) throws Exception {
        int bus = Ports.unused();
        try (Redis first = clusterNode(folder, Ports.unused());
                Redis second = clusterNode(folder, bus);
                App app = App.of("lettuce/Cluster.java")
                        .libraries("io.lettuce:lettuce-core:6.2.7.RELEASE")
                        .options("-Dsecond=" + second.port, "-Dbus=" + bus)
                        .start()) {
            assertThat(app.call("start", first.port)).matches(Outcome::succeeded);
            Verdicts verdicts = new Verdicts(app, PRESET);

            verdicts.counts("get", first.port, Counts.successful(2));
            verdicts.fails("timeOutOnTheSecond", first.port, "timed out", new Counts(1, 1, 0, 0));

            assertThat(app.status().counts(PRESET + "[127.0.0.1:" + first.port + "]"))
                    .isEqualTo(Counts.successful(2));
        }
    }

    private static Redis clusterNode(Path folder, int bus) throws IOException {
        return new Redis(
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                "" + bus,
                "--cluster-config-file",
                folder.resolve(bus + ".conf").toString());
    }

    private static void leavesSlowCallsAloneOnAuto(App app, int port) throws Exception {
        app.assertCounts("sync", port, PRESET, Counts.successful(1));
        for (String slow : List.of("waitForAJob", "waitForAJobReactively", "pipeline")) {
            assertThat(app.assertCounts(slow, port, PRESET, Counts.NONE)).matches(Outcome::succeeded);
        }
        app.assertCounts("burst", port, PRESET, Counts.successful(20_000));
    }

    private static void judgesReplies(Verdicts verdicts, int port) throws Exception {
        verdicts.fails("wrongCommand", port, "WRONGTYPE", Counts.successful(1));
        verdicts.fails("answerMisconf", port, "MISCONF", Counts.failed(1));
        verdicts.fails("answerMisconfReactively", port, "MISCONF", Counts.failed(1));
        verdicts.fails("closedConnection", port, "Connection is closed", Counts.ignored(1));
        verdicts.fails("wrongPassword", port, "WRONGPASS", Counts.ignored(1));
        verdicts.fails("connect", Ports.unused(), "Unable to connect", Counts.failed(1));
    }

    private static void judgesSilence(App app, Verdicts verdicts, Server redis) throws Exception {
        try (TcpProxy gone = redis.proxy()) {
            verdicts.counts("sync", gone.port(), Counts.successful(1));
            gone.cut();
            app.await(
                    "the connection to drop",
                    () -> app.call("isConnected", gone.port()).text(),
                    "false"::equals);
            verdicts.counts("cancel", gone.port(), Counts.ignored(1));
            verdicts.counts("cancelReactively", gone.port(), Counts.ignored(1));
            verdicts.fails("syncTimeout", gone.port(), "RedisCommandTimeoutException", Counts.failed(1));
        }
    }

    private static void neverSplitsATransaction(App app, Verdicts verdicts, int port) throws Exception {
        app.operate(PRESET + "[127.0.0.1:" + port + "]", "forceOpen");
        assertThat(verdicts.counts("transaction", port, Counts.NONE).text()).isEqualTo("OK,2");
        assertThat(verdicts.counts("connect", port, Counts.rejected(1))).matches(call -> call.rejectedWith(REJECTION));
    }
}
