package dev.retrofuse.suites;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A library's own tests end the same way with the agent all over that library as they do without it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SuitePromises {
    private static final Path WORK = Jvm.CHECKOUT.resolve("integration-tests/suites/target/work");

    /** The suites fail calls on purpose, so a breaker that enforces must never open. One that observes may. */
    private static final String TOP = """
            mode: %s
            http: {port: %d}
            breakers:
              library: {threshold: %3$d}
              preset: {threshold: %3$d}
            """;

    private final String jar;
    private final String excluded;
    private final String rules;
    private Set<String> expected;

    /**
     * @param jar how the name of the jar with the tests starts
     * @param excluded a pattern for the classes that must not run
     * @param rules with {@code %1$s} where further keys go
     */
    SuitePromises(String jar, String excluded, String rules) {
        this.jar = jar;
        this.excluded = excluded;
        this.rules = rules;
    }

    @BeforeAll
    void runWithoutTheAgent() throws IOException {
        Path results = results("without");
        try (Child suite = start(Jvm.in(WORK), results)) {
            expected = read(suite, results);
        }
        assertThat(expected.stream()
                        .filter(line -> line.startsWith("SUCCESSFUL"))
                        .count())
                .as("the suite works here")
                .isGreaterThan(Math.max(500, expected.size() * 95L / 100));
        System.out.println(jar + " without the agent: "
                + expected.stream().collect(groupingBy(line -> line.substring(0, line.indexOf(' ')), counting())));
    }

    /** A timeout makes the agent call each body itself; without one the body runs where it stands. */
    @ParameterizedTest
    @CsvSource({
        "observe, observe, 2, ''",
        "enforce, enforce, 1000000000, ''",
        "timeout, enforce, 1000000000, 'timeout: 1h'"
    })
    void everyTestEndsAsItDidWithoutTheAgent(String name, String mode, int threshold, String more) throws Exception {
        int port = Ports.unused();
        Path config = Files.writeString(
                WORK.resolve(jar + name + ".yaml"), TOP.formatted(mode, port, threshold) + rules.formatted(more));
        Path results = results(name);
        try (Child suite = start(Jvm.in(WORK).options("-javaagent:" + Jvm.AGENT_JAR + "=" + config), results)) {
            Set<String> actual = read(suite, results);

            assertThat(actual.stream().filter(line -> !expected.contains(line)))
                    .as("only with the agent")
                    .isEmpty();
            assertThat(actual.size()).isEqualTo(expected.size());
            assertThat(suite.err().lines().filter(line -> line.contains(" retrofuse ERROR ")))
                    .isEmpty();
            try (InputStream status =
                    URI.create("http://127.0.0.1:" + port + "/status").toURL().openStream()) {
                assertEachRuleWasAtWork(name, new ObjectMapper().readTree(status));
            }
        }
    }

    private void assertEachRuleWasAtWork(String run, JsonNode status) {
        List<JsonNode> live = status.get("rules")
                .valueStream()
                .filter(rule -> !rule.get("mode").asText().equals("off"))
                .toList();
        assertThat(live).isNotEmpty();
        for (JsonNode rule : live) {
            String breaker = rule.get("breaker").asText();
            int methods = rule.get("methods").size();
            long successful = total(status, breaker, "successfulCalls");
            long failed = total(status, breaker, "failedCalls");
            System.out.printf(
                    "%s %s, rule %s: %d methods, %d successful and %d failed calls%n",
                    jar, run, rule.get("name"), methods, successful, failed);
            assertThat(successful).as("%s", rule.get("name")).isGreaterThan(1000);
        }
        assertThat(total(status, "library", "failedCalls")).isPositive();
    }

    /** Over the breaker and its keys. */
    private static long total(JsonNode status, String breaker, String field) {
        return status.get("breakers")
                .valueStream()
                .filter(one -> one.get("name").asText().startsWith(breaker))
                .mapToLong(one -> one.get(field).asLong())
                .sum();
    }

    private Path results(String run) {
        return WORK.resolve(jar + run + ".txt");
    }

    private Child start(Jvm jvm, Path results) throws IOException {
        String tests = Stream.of(Jvm.testClassPath().split(File.pathSeparator))
                .filter(entry -> Path.of(entry).getFileName().toString().matches(jar + ".*-tests\\.jar"))
                .findFirst()
                .orElseThrow();
        // With this file in place of the system's resolver, no test can look a name up on the network.
        Path hosts = Files.writeString(Files.createTempFile(WORK, "hosts", ".txt"), "127.0.0.1 localhost\n");
        return jvm.options("-Djdk.net.hosts.file=" + hosts)
                .options(
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "--add-opens=java.base/java.net=ALL-UNNAMED") // for mocks
                .classPath(Jvm.testClassPath())
                .start(SuiteRunner.class.getName(), tests, excluded, results.toString());
    }

    private static Set<String> read(Child suite, Path results) throws IOException {
        suite.awaitOutput(SuiteRunner.FINISHED, Duration.ofMinutes(10));
        return new TreeSet<>(Files.readAllLines(results));
    }
}
