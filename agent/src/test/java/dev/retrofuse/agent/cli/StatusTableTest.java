package dev.retrofuse.agent.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.status.Reports;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.testing.Rig;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test changes a real report of two healthy breakers and a rule. */
class StatusTableTest {
    private final ObjectNode report = healthyReport().put("time", "2026-03-01T11:06:30.500Z");
    private final ObjectNode breaker = (ObjectNode) report.at("/breakers/0");
    private final ObjectNode rule = (ObjectNode) report.at("/rules/0");

    @ParameterizedTest
    @CsvSource({"11:06:21, 9 s", "10:55:00, 11 min", "08:01:00, 3 h 5 min"})
    void anOutageHasItsStartLengthAndFirstCause(String start, String length) throws IOException {
        down("OPEN").put("downSince", "2026-03-01T" + start + ".123Z").put("retryAfterMillis", 7001);

        assertThat(lines())
                .contains("a OPEN (probe in 8s) 0 0 0 0 0")
                .contains("a down since 2026-03-01T" + start + "Z (" + length + "): threshold: refused");
    }

    @Test
    void theLatestFailureIsShownIfItIsNotTheFirstCause() throws IOException {
        down("OPEN").put("lastFailure", "refused");
        assertThat(printed()).doesNotContain("latest failure");

        breaker.put("lastFailure", "returned 500");
        assertThat(printed()).contains("its latest failure: returned 500");
    }

    @Test
    void anObservedBreakerWouldOpenAndItsRejectionsAreApart() throws IOException {
        down("OPEN").put("observed", true).put("rejectedCalls", 130).put("wouldRejectCalls", 127);
        ObjectNode seen = breaker.putObject("observations").put("calls", 140).put("failureRate", 50.0);
        seen.put("longestFailureStreak", 9).put("peakConcurrency", 1);
        seen.putObject("latencyMillis")
                .put("p50", 0.0123)
                .put("p90", 25.165)
                .put("p99", 999.9)
                .put("max", 1342.17);

        assertThat(lines())
                .contains("a WOULD-OPEN (observed, probe in 0s) 0 0 0 3 0", "a 140 50% 9 12us 25ms 1s 1.3s 1 127");

        breaker.put("observed", false);
        assertThat(lines()).contains("a OPEN (probe in 0s) 0 0 0 3 0", "a 140 50% 9 12us 25ms 1s 1.3s 1 127");
    }

    @Test
    void anIdleBreakerHasNoOldError() throws IOException {
        down("HALF_OPEN").put("idle", true);

        assertThat(lines()).contains("a HALF_OPEN (idle) 0 0 0 0 0").noneMatch(line -> line.contains("refused"));
    }

    @Test
    void aRunningProbeHasItsAge() throws IOException {
        down("HALF_OPEN").put("probeRunningMillis", 9400);

        assertThat(lines()).contains("a HALF_OPEN (probe running for 9s) 0 0 0 0 0");
    }

    @Test
    void troubleIsNamedOnOneLine() throws IOException {
        breaker.put("trouble", "all failed: first\nsecond");

        assertThat(lines()).contains("a is closed, but all failed: first\\nsecond");
    }

    @Test
    void aLongKeyLosesItsMiddleAndPadsNoOtherRow() throws IOException {
        down("OPEN").put("name", "a[" + "🙂".repeat(250) + "end]");
        String shown = "a[" + "🙂".repeat(73) + "..." + "🙂".repeat(21) + "end]";

        assertThat(lines()).filteredOn(line -> line.startsWith(shown + " ")).hasSize(2);
        assertThat(printed()).contains("\nb        CLOSED");
    }

    @Test
    void ofManyConfigErrorsFiveAreShown() throws IOException {
        report.put(
                "lastReloadError",
                IntStream.rangeClosed(1, 40).mapToObj(n -> "error " + n).collect(joining("\n")));

        assertThat(lines())
                .filteredOn(line -> line.startsWith("!!"))
                .hasSize(7)
                .startsWith("!! THE FILE IS NOT THE CONFIG IN FORCE. It was refused, and the old config still applies:")
                .endsWith("!! error 5", "!! and 35 more, which check and status --json list");
    }

    @Test
    void ofARulesMethodsTenAreShown() throws IOException {
        ArrayNode methods = rule.putArray("methods");
        IntStream.rangeClosed(1, 10).forEach(n -> methods.add("A#m" + n));
        assertThat(lines()).endsWith("protects A#m10");

        methods.add("A#m11").add("A#m12");
        assertThat(lines()).endsWith("protects A#m10", "and 2 more methods, which status --json lists");
    }

    @Test
    void retriesHedgesAndTimeoutsAreShownOnceThereAreAny() throws IOException {
        assertThat(printed()).doesNotContain("retries");

        rule.put("hedges", 2).put("timeouts", 3);
        assertThat(lines()).contains("retries 0, hedges 2, timeouts 3");
    }

    private ObjectNode down(String state) {
        return breaker.put("state", state)
                .put("downSince", "2026-03-01T10:55:00Z")
                .put("firstCause", "threshold: refused");
    }

    private String printed() throws IOException {
        StringWriter text = new StringWriter();
        new StatusTable(report.toString()).print(new PrintWriter(text));
        return text.toString();
    }

    /** Without the spaces that align them. */
    private List<String> lines() throws IOException {
        return printed().lines().map(line -> line.trim().replaceAll(" +", " ")).toList();
    }

    private static ObjectNode healthyReport() {
        Rig rig = new Rig();
        for (String name : List.of("a", "b")) {
            rig.registry.add(new Breaker(name, Rig.tuning(settings -> {}), rig.scheduler, rig.registry));
        }
        RuleStatus rule = new RuleStatus("prices");
        rule.configure("enforce", "a", false, List.of());
        rig.registry.setRules(List.of(rule));
        return (ObjectNode) new Reports(rig.registry).status();
    }
}
