package dev.retrofuse.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that reach into a running JVM. */
class AttachIT {
    private static final String CONFIG =
            "protect: [{name: prices, method: Shop#price, fallbacks: [value: estimate]}, {method: Later#load}]";

    @TempDir
    static Path shared;

    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compileTheApp() throws IOException {
        classes = Sources.compile(shared.resolve("classes"), """
                import java.io.*;
                import java.lang.management.ManagementFactory;
                import javax.management.ObjectName;

                public class Shop {
                    static String price(boolean fail) {
                        if (fail) throw new IllegalStateException("down \\033[31m");
                        return "live";
                    }

                    public static void main(String[] none) throws Exception {
                        System.out.println("ready");
                        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
                        for (String line; (line = in.readLine()) != null; ) {
                            try {
                                System.out.println(answer(line));
                            } catch (RuntimeException e) {
                                System.out.println(e.getClass().getSimpleName());
                            }
                        }
                    }

                    static Object answer(String question) throws Exception {
                        switch (question) {
                            case "threads":
                                return Thread.getAllStackTraces().keySet().stream()
                                        .filter(thread -> thread.getName().startsWith("retrofuse")).count();
                            case "mbeans":
                                return ManagementFactory.getPlatformMBeanServer()
                                        .queryNames(new ObjectName("dev.retrofuse:*"), null).size();
                            case "woven":
                                return isWoven();
                            default:
                                return price(question.equals("fail"));
                        }
                    }

                    /** Woven code calls the bridge, which throws once it has lost its table. */
                    static boolean isWoven() throws Exception {
                        java.lang.reflect.Field table = Class.forName("java.lang.RetrofuseBridge").getDeclaredField("sites");
                        table.setAccessible(true);
                        Object sites = table.get(null);
                        table.set(null, null);
                        try {
                            return price(false) == null;
                        } catch (NullPointerException fromTheBridge) {
                            return true;
                        } finally {
                            table.set(null, sites);
                        }
                    }
                }
                """);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void attachOpenStatusDetachAndAttachAgain(int release) throws Exception {
        Path jdk = Needs.jdk(release);
        Files.writeString(folder.resolve("live.yaml"), CONFIG + "\nhttp: {port: 0}");
        try (Child shop = shop(Jvm.in(folder).jdk(jdk))) {
            assertThat(shop.ask("fail")).isEqualTo("IllegalStateException");

            assertThat(run(jdk, "attach", shop.pid(), "live.yaml")
                            .assertSucceeded()
                            .out())
                    .contains("rule prices: ACTIVE", "protects Shop#price(boolean)", "rule Later.load: WAITING");
            assertThat(shop.ask("fail")).isEqualTo("estimate");
            assertThat(shop.ask("woven")).isEqualTo("true");
            assertThat(shop.ask("mbeans")).isEqualTo("5");

            // From here on the command line's Java is not always the app's.
            run("open", shop.pid(), "prices").assertSucceeded();
            assertThat(shop.ask("call")).isEqualTo("estimate");
            assertThat(run("status", shop.pid()).assertSucceeded().out())
                    .containsPattern("prices +OPEN \\(forced\\) +0 +1 +0 +1 ")
                    .contains("prices down since ", "fallback 1: value (2 answered");

            assertThat(httpStatus(shop)).contains("\"OPEN\"");

            run("detach", shop.pid()).assertSucceeded();
            assertThatThrownBy(() -> httpStatus(shop)).isInstanceOf(ConnectException.class);
            assertThat(shop.ask("fail")).isEqualTo("IllegalStateException");
            assertThat(shop.ask("woven")).isEqualTo("false");
            assertThat(shop.ask("mbeans")).isEqualTo("0");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> shop.ask("threads").equals("0"));

            run(jdk, "attach", shop.pid(), "live.yaml").assertSucceeded();
            assertThat(shop.ask("call")).isEqualTo("live");
            assertThat(shop.ask("fail")).isEqualTo("estimate");
            assertThat(shop.ask("mbeans")).isEqualTo("5");
            assertThat(httpStatus(shop)).contains("\"CLOSED\"").doesNotContain("\"OPEN\"");
            assertThat(shop.finish().assertSucceeded().err()).doesNotContain("fault while", "\tat ");
        }
    }

    @Test
    void aJvmStartedWithTheFlagIsControlledToo() throws Exception {
        try (Child shop = shop(Jvm.in(folder).agent(CONFIG))) {
            run("close", shop.pid(), "prices").assertSucceeded();
            for (int call = 0; call < 6; call++) {
                shop.ask("fail");
            }
            JsonNode prices = breaker(shop, 1);
            assertThat(prices.get("state").asText()).isEqualTo("CLOSED");
            assertThat(prices.get("failedCalls").asInt()).isEqualTo(6);

            run("reset", shop.pid(), "prices").assertSucceeded();
            assertThat(breaker(shop, 1).get("forced").asBoolean()).isFalse();

            assertFails(run("open", shop.pid(), "price"), 1, "no breaker \"price\"; did you mean \"prices\"?");
            assertFails(run("attach", shop.pid(), "retrofuse.yaml"), 1, "already runs there with");
        }
    }

    @Test
    void theTableShowsWhatObserveModeMeasuredAndWhyABreakerOpened() throws Exception {
        String config = """
                protect:
                  - {name: prices, method: Shop#price, mode: observe}
                  - {name: drill, method: Later#load, inject: {rate: 10%, delay: 1s}}
                """;
        try (Child shop = shop(Jvm.in(folder).agent(config))) {
            for (String call : List.of("call", "call", "fail", "fail", "fail", "fail", "fail", "fail")) {
                shop.ask(call);
            }

            assertThat(run("status", shop.pid()).assertSucceeded().out())
                    .containsPattern("prices +8 +75% +6 .* 1 +1\n")
                    .containsPattern("prices down since .*IllegalStateException: down")
                    .contains("!! rule drill is INJECTING FAULTS")
                    .doesNotContain("\033");
        }
    }

    @Test
    void watchingLoadsTheAgentOnceAndLeavesNoThread() throws Exception {
        try (Child shop = shop(Jvm.in(folder).jdk(Needs.jdk(25)).agent(CONFIG))) {
            try (Child watch = start(Jvm.in(folder), "status", shop.pid(), "--json", "--watch")) {
                watch.awaitOutput("\"successfulCalls\":0");
                shop.ask("call");
                watch.awaitOutput("\"successfulCalls\":1");
                assertThat(shop.err().split("has been loaded dynamically", -1)).hasSizeLessThanOrEqualTo(2);

                run("detach", shop.pid()).assertSucceeded();
                assertFails(watch.awaitExit(), 1, "the agent is not running there");
            }
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> shop.ask("threads").equals("0"));
        }
    }

    @Test
    void aBadConfigIsReportedAndTheAppRunsOn() throws Exception {
        Files.writeString(folder.resolve("bad.yaml"), "protect: [{method: Shop#price, timout: 1s}]");
        try (Child shop = shop(Jvm.in(folder))) {
            assertFails(run("attach", shop.pid(), "bad.yaml"), 2, "bad.yaml:1: unknown key \"timout\"");
            assertFails(run("attach", shop.pid(), "absent.yaml"), 2, "no such file");
            assertFails(run("detach", shop.pid()), 1, "the agent is not running there");

            assertThat(shop.ask("call")).isEqualTo("live");
        }
    }

    @Test
    void aProcessThatIsNoJvmIsNotSignalled() throws Exception {
        Child cat = Child.start(List.of(Needs.program("cat").toString()), folder, Map.of());
        try (cat) {
            assertFails(run("status", cat.pid()), 1, "JVM");
            assertThat(cat.ask("alive")).isEqualTo("alive");
        }
        assertFails(run("status", cat.pid()), 1, "process " + cat.pid());
    }

    @ParameterizedTest
    @CsvSource({"-XX:+DisableAttachMechanism, attach", "-XX:-EnableDynamicAgentLoading, EnableDynamicAgentLoading"})
    void aJvmThatForbidsAttachingGivesTheReason(String option, String reason) throws Exception {
        Files.writeString(folder.resolve("live.yaml"), CONFIG);
        try (Child shop = shop(Jvm.in(folder).options(option))) {
            assertFails(run("attach", shop.pid(), "live.yaml"), 1, reason);

            assertThat(shop.ask("call")).isEqualTo("live");
            assertThat(shop.out()).isEqualToNormalizingNewlines("ready\nlive\n");
        }
    }

    @Test
    void rootAttachesToAnotherUsersJvm() throws Exception {
        Assumptions.assumeTrue(System.getProperty("user.name").equals("root"), "needs root");
        for (Path readable : List.of(folder, shared)) {
            Files.setPosixFilePermissions(readable, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Path jar = Files.copy(Jvm.AGENT_JAR, folder.resolve("agent.jar"));
        Files.writeString(folder.resolve("live.yaml"), CONFIG);
        List<String> asNobody = List.of(
                Needs.program("setpriv").toString(),
                "--reuid=65534",
                "--regid=65534",
                "--clear-groups",
                Jvm.THIS_JDK.resolve("bin/java").toString(),
                "-cp",
                classes.toString(),
                "Shop");
        try (Child shop = Child.start(asNobody, folder, Map.of()).awaitOutput("ready")) {
            Jvm.in(folder)
                    .run("-jar", jar.toString(), "attach", Long.toString(shop.pid()), "live.yaml")
                    .assertSucceeded();

            assertThat(shop.ask("fail")).isEqualTo("estimate");
        }
    }

    @Test
    void theCommandLineIgnoresTheFlagThatItInherits() throws Exception {
        try (Child shop = shop(Jvm.in(folder).agent(CONFIG))) {
            Jvm inContainer = Jvm.in(folder).env("JAVA_TOOL_OPTIONS", "-javaagent:" + Jvm.AGENT_JAR + "=absent.yaml");
            Child status = start(inContainer, "status", shop.pid()).awaitExit();

            assertThat(status.assertSucceeded().out()).contains("protects Shop#price");
            assertThat(status.err()).doesNotContain("retrofuse INFO");
        }
    }

    private JsonNode breaker(Child shop, int position) throws Exception {
        String json = run("status", shop.pid(), "--json").assertSucceeded().out();
        return new ObjectMapper().readTree(json).get("breakers").get(position);
    }

    /** From the port that the agent opened last. */
    private static String httpStatus(Child shop) throws IOException {
        String url = Pattern.compile("dashboard at (\\S+)")
                .matcher(shop.err())
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .group(1);
        try (InputStream page = URI.create(url + "status").toURL().openStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }

    private static Child shop(Jvm jvm) throws IOException {
        return jvm.options("-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.lang=ALL-UNNAMED")
                .classPath(classes)
                .start("Shop")
                .awaitOutput("ready");
    }

    private Child run(Object... command) throws Exception {
        return start(Jvm.in(folder), command).awaitExit();
    }

    private Child run(Path jdk, String command, long pid, String config) throws Exception {
        return start(Jvm.in(folder).jdk(jdk), command, pid, config).awaitExit();
    }

    private static Child start(Jvm jvm, Object... command) throws IOException {
        return jvm.options("-jar", Jvm.AGENT_JAR.toString())
                .start(Stream.of(command).map(String::valueOf).toArray(String[]::new));
    }

    private static void assertFails(Child command, int exitStatus, String reason) {
        assertThat(command.err()).contains(reason).doesNotContain("\tat ");
        assertThat(command.exitStatus()).isEqualTo(exitStatus);
    }
}
