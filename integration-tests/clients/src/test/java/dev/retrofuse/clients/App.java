package dev.retrofuse.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A small app under the packaged agent, in a JVM of its own, whose methods a test calls by name.
 *
 * <p>The app is a public class with a constructor that takes a server's port, and public methods without parameters.
 * It has one instance for each port, which many threads may call at once. A method that is declared to return a
 * {@code Future} is async, and its future gives the outcome.
 */
final class App implements AutoCloseable {
    private static final Path MODULE = Jvm.CHECKOUT.resolve("integration-tests/clients");
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String DASHBOARD = "\nhttp: {port: 0}\n";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path folder;
    private final Child process;
    private final URI dashboard;

    private App(Path folder, Child process) throws Exception {
        this.folder = folder;
        this.process = process;
        try {
            Pattern address = Pattern.compile("dashboard at (\\S+)\\s");
            process.awaitOutput("ready\n");
            Matcher logged = address.matcher(await(
                    "the dashboard", this::log, log -> address.matcher(log).find()));
            logged.find();
            dashboard = URI.create(logged.group(1));
        } catch (Exception | AssertionError e) {
            process.close();
            throw e;
        }
    }

    /** @param sources files under {@code src/test/resources/apps}, of which the first has the app's class */
    static Builder of(String... sources) {
        return new Builder(List.of(sources));
    }

    /** Puts this config in force. The app starts with no rules. */
    App configure(String config) throws Exception {
        Files.writeString(folder.resolve("retrofuse.yaml"), config + DASHBOARD);
        process.ask("reload");
        assertThat(status().json().get("lastReloadError").textValue()).isNull();
        return this;
    }

    /** Makes one call, and waits for its end. */
    Outcome call(String method, int port) throws IOException {
        return Outcome.parse(process.ask("call " + method + " " + port));
    }

    /** Makes one call, and checks what it adds to the breaker and all its keys. */
    Outcome assertCounts(String method, int port, String breaker, Counts expected) throws Exception {
        Counts before = status().total(breaker);
        Outcome outcome = call(method, port);
        await(
                method + " to count as " + expected + ", which ended with " + outcome,
                () -> status().total(breaker).minus(before),
                expected::equals);
        return outcome;
    }

    /** Keeps starting calls, about 20 a second, whether or not the earlier ones have ended. */
    void startTraffic(String method, int port) throws IOException {
        process.ask("start " + method + " " + port);
    }

    /** Starts no more calls, and says how many are still running. */
    int stopTraffic(int port) throws IOException {
        return Integer.parseInt(process.ask("stop " + port));
    }

    /** Among the calls of the latest traffic to this port. */
    Outcome lastRejection(int port) throws IOException {
        return Outcome.parse(process.ask("rejection " + port));
    }

    /** Among the calls of the latest traffic to this port. */
    Outcome lastOutcome(int port) throws IOException {
        return Outcome.parse(process.ask("outcome " + port));
    }

    /** Calls an operation of a breaker's MBean, such as {@code forceOpen} or {@code reset}. */
    void operate(String breaker, String operation) throws IOException {
        assertThat(process.ask("operate " + operation + " " + breaker)).isEqualTo("done");
    }

    Status status() throws IOException {
        return new Status(JSON.readTree(fetch("/status")));
    }

    /** The agent's log. Its latest lines may be missing. */
    String log() throws IOException {
        return new String(Files.readAllBytes(folder.resolve("agent.log")), UTF_8);
    }

    /** Looks at all that the agent shows an operator. */
    void assertNoCredentialShows() throws IOException {
        assertThat(process.ask("mbeans")).contains("CLOSED").doesNotContain(Server.PASSWORD);
        assertThat(fetch("/status")).contains("\"breakers\"").doesNotContain(Server.PASSWORD);
        assertThat(fetch("/metrics")).contains("retrofuse_breaker_state").doesNotContain(Server.PASSWORD);
        assertThat(log()).contains(" protects ").doesNotContain(Server.PASSWORD);
    }

    /** Reads a value until it meets the condition. If it never does, the error says what the agent has seen. */
    <T> T await(String what, Callable<T> read, Predicate<T> condition) throws Exception {
        long start = System.nanoTime();
        while (true) {
            T value = read.call();
            if (condition.test(value)) {
                return value;
            }
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("waited for %s, but found %s%n%s".formatted(what, value, this));
            }
            Thread.sleep(100);
        }
    }

    @Override
    public void close() {
        process.close();
    }

    @Override
    public String toString() {
        try {
            List<String> lines = log().lines().toList();
            return "the app's output is in %s, and the agent's log ends:%n%s"
                    .formatted(folder, String.join("\n", lines.subList(Math.max(0, lines.size() - 15), lines.size())));
        } catch (IOException e) {
            return process.toString();
        }
    }

    private String fetch(String path) throws IOException {
        try (InputStream page =
                dashboard.resolve(path).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }

    static final class Builder {
        private final List<String> sources;
        private final List<String> coordinates = new ArrayList<>();
        private final List<String> options = new ArrayList<>(List.of("-Xmx256m", "-XX:-UsePerfData"));
        private final Map<String, String> environment = new HashMap<>();
        private int jdk = Runtime.version().feature();
        private boolean inEveryBuild;

        private Builder(List<String> sources) {
            this.sources = sources;
        }

        /** Each is {@code group:artifact:version}, and brings what it needs. */
        Builder libraries(String... more) {
            coordinates.addAll(List.of(more));
            return this;
        }

        Builder jdk(int release) {
            jdk = release;
            return this;
        }

        Builder options(String... more) {
            options.addAll(List.of(more));
            return this;
        }

        Builder env(String name, String value) {
            environment.put(name, value);
            return this;
        }

        /** Without this, its test is one of the slow ones, which a first {@code mvn verify} skips. */
        Builder inEveryBuild(boolean wanted) {
            inEveryBuild = wanted;
            return this;
        }

        App start() throws Exception {
            if (!inEveryBuild) {
                Needs.minutes();
            }
            Path home = Needs.jdk(jdk);
            String libraries = Libraries.classPath(coordinates.toArray(String[]::new));
            Path first = Path.of(sources.get(0));
            Path folder = Files.createTempDirectory(
                    Files.createDirectories(MODULE.resolve("target/apps")), first.getName(0) + "-");
            Jvm jvm = Jvm.in(folder)
                    .jdk(home)
                    .agent("protect: []" + DASHBOARD)
                    .options("-Dretrofuse.log-file=agent.log")
                    .options(options.toArray(String[]::new))
                    .classPath(compile(folder, libraries), libraries);
            environment.forEach(jvm::env);
            return new App(
                    folder,
                    jvm.start("driver.Driver", first.getFileName().toString().replace(".java", "")));
        }

        private Path compile(Path folder, String libraries) throws IOException {
            Path apps = MODULE.resolve("src/test/resources/apps");
            List<String> texts = new ArrayList<>();
            for (String source : sources) {
                texts.add(Files.readString(apps.resolve(source)));
            }
            for (String source : List.of("Driver", "Caller")) {
                texts.add(Files.readString(apps.resolve("driver/" + source + ".java")));
            }
            int release = Math.min(jdk, Runtime.version().feature());
            return Sources.compile(
                    folder.resolve("classes"),
                    List.of("--release", "" + release, "-cp", libraries),
                    texts.toArray(String[]::new));
        }
    }
}
