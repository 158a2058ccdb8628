package dev.retrofuse.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import dev.retrofuse.testing.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The app never waits for the log, and still gets its last lines. */
class LogIT {
    private static final String CONFIG = """
            breakers: {quotes: {threshold: 1, reset-timeout: 1h, max-keys: 5000}}
            protect:
              - {name: quote, method: App#quote, breaker: quotes, key: 'args[0]', fallbacks: [value: stale]}
              - {name: hang, method: App#hang, timeout: 10ms, fallbacks: [value: timed out]}
              - {name: absent, method: com.acme.Missing#call}
            """;

    @TempDir
    static Path shared;

    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        classes = Sources.compile(shared.resolve("classes"), """
                import dev.retrofuse.*;
                import java.util.Scanner;

                public class App {
                    static String quote(String symbol) { throw new IllegalStateException("no quote"); }

                    static String hang() throws InterruptedException {
                        Thread.sleep(Long.MAX_VALUE);
                        return "woke";
                    }

                    /** Each new key opens a breaker, which is one line in the log. */
                    static String open(String prefix, int keys) {
                        for (int key = 0; key < keys; key++) quote(prefix + key);
                        return "opened";
                    }

                    static void openAfterTheAgentsHook() {
                        while (Thread.getAllStackTraces().keySet().stream()
                                .anyMatch(thread -> thread.getName().startsWith("retrofuse-exit"))) Thread.yield();
                        open("late", 2000);
                    }

                    static Object obey(String command) throws Exception {
                        switch (command) {
                            case "flood": return open("key", 3000);
                            case "hang": return hang();
                            case "hook":
                                Runtime.getRuntime().addShutdownHook(new Thread(App::openAfterTheAgentsHook));
                                return "added";
                            default: return BreakerRegistry.global().find(command).get().snapshot().successfulCalls();
                        }
                    }

                    public static void main(String[] none) throws Exception {
                        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
                            System.out.println(obey(in.nextLine()));
                        }
                    }
                }
                """);
    }

    private Jvm jvm(String config) throws IOException {
        return Jvm.in(folder).classPath(classes).agent(config);
    }

    @Test
    void callsTimeoutsAndTheExitGoOnWhileNobodyReadsStderr() throws Exception {
        try (Child app = jvm(CONFIG).stderrToPipe().start("App")) {
            assertThat(app.ask("flood")).isEqualTo("opened");
            assertThat(app.ask("hang")).isEqualTo("timed out");

            app.finish().assertSucceeded();
            assertThat(new String(app.stderrPipe().readAllBytes(), UTF_8))
                    .as("the pipe was full")
                    .contains("quotes[key0]")
                    .doesNotContain("quotes[key2999]");
        }
    }

    @Test
    void theQueuedLinesAppearOnceSomebodyReads() throws Exception {
        try (Child app = jvm(CONFIG).stderrToPipe().start("App")) {
            assertThat(app.ask("flood")).isEqualTo("opened");

            BufferedReader stderr = new BufferedReader(new InputStreamReader(app.stderrPipe(), UTF_8));
            CompletableFuture<List<String>> openings = Threads.start(() -> stderr.lines()
                    .filter(line -> line.contains("CLOSED -> OPEN"))
                    .limit(3000)
                    .toList());

            assertThat(openings.get(1, MINUTES)).last().asString().contains("quotes[key2999]");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void linesFromTheAppsShutdownHooksAndTheExitReportAppear(int release) throws Exception {
        try (Child app = jvm(CONFIG).jdk(Needs.jdk(release)).start("App")) {
            app.ask("hook");

            assertThat(app.finish().assertSucceeded().err())
                    .contains("rule absent never matched", "quotes[late1999]: CLOSED -> OPEN");
        }
    }

    @Test
    void aRuleOnFileWritesDoesNotCountTheLogs() throws Exception {
        String config = CONFIG + "  - {name: files, method: java.io.FileOutputStream#write}";
        try (Child app = jvm(config).start("App")) {
            app.ask("flood");
            app.awaitLog("quotes[key2999]");

            assertThat(app.ask("files")).as("only the app's own answer").isEqualTo("1");
        }
    }
}
