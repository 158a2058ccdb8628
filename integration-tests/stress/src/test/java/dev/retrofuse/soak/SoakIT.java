package dev.retrofuse.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.internal.InternalFutureFailureAccess;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Threads;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Uni;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** Under load and every kind of trouble, each call is counted once, each permit comes back, and nothing piles up. */
class SoakIT {
    private static final int ROUNDS = Integer.getInteger("soak.rounds", 5);

    @TempDir
    Path folder;

    @Test
    void onTheJdkOfTheBuild() throws Exception {
        soak(Jvm.THIS_JDK);
    }

    @Test
    void withVirtualThreads() throws Exception {
        soak(Needs.jdk(21));
    }

    @Test
    void whileNobodyReadsTheLog() throws Exception {
        Needs.minutes();
        try (Child soak = jvm("debug").stderrToPipe().start(Soak.class.getName(), String.valueOf(ROUNDS), "true")) {
            awaitGoodReport(soak);

            BufferedReader log = new BufferedReader(new InputStreamReader(soak.stderrPipe(), UTF_8));
            assertThat(Threads.start(() -> log.lines().anyMatch(line -> line.contains("lines dropped")))
                            .get(1, MINUTES))
                    .as("the log was blocked")
                    .isTrue();
        }
    }

    private void soak(Path jdk) throws Exception {
        try (Child soak = jvm("error").jdk(jdk).start(Soak.class.getName(), String.valueOf(ROUNDS), "false")) {
            awaitGoodReport(soak);

            // The JVM has warnings of its own about a full stack, and a fault's trace is indented.
            assertThat(soak.finish()
                            .assertSucceeded()
                            .err()
                            .lines()
                            .filter(line -> line.matches(".* retrofuse ERROR \\S.*")))
                    .allMatch(line -> line.contains("StackOverflowError"));
        }
    }

    private static void awaitGoodReport(Child soak) {
        for (int round = 1; round <= ROUNDS; round++) {
            soak.awaitOutput("round " + round + ":");
        }
        String report = soak.awaitOutput("violations: ")
                .awaitOutput("]" + System.lineSeparator())
                .out();
        System.out.print(report);

        assertThat(report)
                .contains("violations: []")
                .doesNotContain(
                        " 0 succeeded", " 0 failed", " 0 rejected", " 0 aborts", " 0 deep calls", " 0 returned");
    }

    private Jvm jvm(String logLevel) throws Exception {
        return Jvm.in(folder)
                .agent(Route.config(Route.MOST_CONCURRENT))
                .options("-Xmx128m", "-XX:MarkSweepAlwaysCompactCount=1", "-Dretrofuse.log-level=" + logLevel)
                .classPath(
                        home(Soak.class),
                        Jvm.API_JAR,
                        home(Publisher.class),
                        home(Mono.class),
                        home(Single.class),
                        home(Uni.class),
                        home(ListenableFuture.class),
                        home(InternalFutureFailureAccess.class));
    }

    private static Path home(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
