package dev.retrofuse.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.SkipEachTest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** One app goes through the same outage under each agent. Its callers and its monitoring must see the same. */
@ExtendWith(SkipEachTest.class)
class OutageIT {
    private static final String SCRIPT = """
            running; listen; by-hand; price tea; price invalid; order tea; order tea; watched tea; region eu:443
            slow tea; rehearsed tea; down; price milk; price tea; heard; price rice; snapshot pricing; order rice
            watched tea; region eu:443; region eu:443; runs; up; force watched; watched tea
            invoke type=CircuitBreaker,name=watched reset; snapshot watched
            invoke type=CircuitBreaker,name=slow forceOpen; slow tea
            invoke type=CircuitBreaker,name=rehearsed forceClosed; snapshot rehearsed
            """;
    private static final String VARYING = "(?i)version|time$|configPath|retryAfter|latency(Millis|_seconds\\[)"
            + "|lastFailure|cause$|detail$|problems/|RecentTransitions/\\d+$";

    private record Seen(List<String> answers, String status, String metrics, List<String> mbeans, List<String> votes) {}

    @TempDir
    static Path folder;

    private static Seen released;
    private static Seen today;
    private static Seen todayWithReleasedApi;

    @BeforeAll
    static void runTheOutage() throws Exception {
        Path classes = Fixtures.compileShop(folder);
        try (Redis redis = new Redis(folder)) {
            released = run(classes, Version.RELEASED, Version.RELEASED, redis, 1);
            today = run(classes, Version.TODAY, Version.TODAY, redis, 2);
            todayWithReleasedApi = run(classes, Version.TODAY, Version.RELEASED, redis, 3);
        }
    }

    private static Seen run(Path classes, Version agent, Version api, Redis redis, int database) throws Exception {
        try (RunningShop shop = new RunningShop(classes, agent, api, redis.fleet(database))) {
            List<String> answers = new ArrayList<>();
            for (String command : SCRIPT.strip().split("; |\n", -1)) {
                answers.add(command + ": " + shop.ask(command));
            }
            // A new key's MBean, the count of transitions and the votes all follow a moment after the call.
            shop.awaitAnswer("registered type=CircuitBreaker,name=\"regions[eu:443]\"", "true");
            await().until(() ->
                    shop.page("metrics").matches("(?s).*transitions_total\\{[^}]*\"slow\"[^}]*\"open\"[^}]*} 1.*"));
            List<String> votes = await().until(
                            () -> redis.ask(database, "zrange", "retrofuse:1:{check+out}:votes", "0", "-1"),
                            all -> all.size() >= 2);
            List<String> mbeans = List.of(shop.ask("mbeans").split("\t", -1));
            Seen seen = new Seen(answers, shop.page("status"), shop.page("metrics"), mbeans, votes);
            assertThat(shop.ask("invoke type=Agent reload")).isEqualTo("null");
            return seen;
        }
    }

    @Test
    void callersGetTheSameAnswers() {
        assertThat(released.answers())
                .contains(
                        "price milk: milk from the replica",
                        "price tea: tea from run 1",
                        "price rice: unknown",
                        "heard: pricing CLOSED OPEN",
                        "slow tea: timed out",
                        "slow tea: open slow");
        assertThat(today.answers()).isEqualTo(released.answers());
    }

    @Test
    void theReleasedApiJarWorksWithTodaysAgent() {
        assertThat(todayWithReleasedApi.answers()).isEqualTo(released.answers());
    }

    @Test
    void statusKeepsItsFields() {
        assertKept(seen -> Facts.ofDocument(seen.status()), "/breakers/pricing/transitions/0/trigger = \"threshold\"");
    }

    @Test
    void metricsKeepTheirNamesTypesAndLabels() {
        assertKept(
                seen -> Facts.ofMetrics(
                        seen.metrics().replaceAll("version=\"[^\"]+\"", "version=\"\""), released.metrics()),
                "# TYPE retrofuse_breaker_latency_seconds summary");
    }

    @Test
    void mbeansKeepTheirNamesAttributesOperationsAndNotifications() {
        assertKept(Seen::mbeans, "dev.retrofuse.transition/to = OPEN");
    }

    @Test
    void votesKeepTheirKeyAndForm() {
        assertKept(
                seen -> seen.votes().stream()
                        .map(vote -> vote.replaceFirst("\\|[^|]+\\|\\d+\\|", "|voter|serial|"))
                        .toList(),
                "1|voter|serial|regions[eu:443]");
    }

    private static void assertKept(Function<Seen, List<String>> facts, String sample) {
        assertThat(facts.apply(released)).contains(sample);
        Facts.assertKept(
                Facts.withoutValues(facts.apply(released), VARYING), Facts.withoutValues(facts.apply(today), VARYING));
    }
}
