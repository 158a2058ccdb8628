package dev.retrofuse.agent.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Durations;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The agent's JSON report, laid out for people. */
final class StatusTable {
    /** A preset can have hundreds, which would scroll the breakers away. */
    private static final int MOST_METHODS = 10;

    private static final ObjectMapper JSON = new ObjectMapper();

    private final JsonNode report;

    StatusTable(String json) throws IOException {
        report = JSON.readTree(json);
    }

    void print(PrintWriter out) {
        line(
                out,
                "Retrofuse " + text(report, "version") + " with " + text(report, "configPath") + " at "
                        + moment(report));
        if (report.hasNonNull("lastReloadError")) {
            out.println("!! THE FILE IS NOT THE CONFIG IN FORCE. It was refused:");
            Stream.of(text(report, "lastReloadError").split("\\R", -1)).forEach(error -> line(out, "!!   " + error));
        }
        if (report.hasNonNull("fleet")) {
            JsonNode fleet = report.path("fleet");
            line(
                    out,
                    "Fleet " + text(fleet, "group")
                            + (fleet.path("connected").asBoolean()
                                    ? ": connected"
                                    : ": NOT CONNECTED, so this JVM is on its own"));
        }
        printBreakers(out);
        printAuto(out);
        printObservations(out);
        printRules(out);
    }

    void printRules(PrintWriter out) {
        out.println();
        if (report.path("rules").isEmpty()) {
            out.println("nothing is protected yet; an optional rule is listed once the app has loaded its classes");
        }
        for (JsonNode rule : report.path("rules")) {
            String status = text(rule, "status");
            boolean waiting = status.equals("WAITING") && !text(rule, "mode").equals("off");
            line(
                    out,
                    "rule " + text(rule, "name") + ": " + status + ", mode " + text(rule, "mode")
                            + (waiting ? "; no class that it matches has loaded yet" : ""));
            String verb = text(rule, "mode").equals("observe") ? "  observes " : "  protects ";
            JsonNode methods = rule.path("methods");
            methods.valueStream().limit(MOST_METHODS).forEach(method -> line(out, verb + method.asText()));
            if (methods.size() > MOST_METHODS) {
                line(out, "  and " + (methods.size() - MOST_METHODS) + " more methods, which status --json lists");
            }
            for (JsonNode fallback : rule.path("fallbacks")) {
                line(
                        out,
                        "  fallback " + text(fallback, "name") + " (" + text(fallback, "answered") + " answered, "
                                + text(fallback, "failed") + " failed, " + text(fallback, "skipped") + " skipped)");
            }
            rule.path("problems").forEach(problem -> line(out, "  problem: " + problem.asText()));
        }
        // Last, where a long report cannot scroll it away.
        for (JsonNode rule : report.path("rules")) {
            if (rule.path("injecting").asBoolean()) {
                line(out, "!! rule " + text(rule, "name") + " is INJECTING FAULTS on purpose; remove inject to stop");
            }
        }
    }

    private void printBreakers(PrintWriter out) {
        Table table = new Table("BREAKER", "STATE", "OK", "FAILED", "IGNORED", "REJECTED", "STREAK");
        List<String> causes = new ArrayList<>();
        for (JsonNode breaker : report.path("breakers")) {
            table.add(
                    text(breaker, "name"),
                    state(breaker),
                    text(breaker, "successfulCalls"),
                    text(breaker, "failedCalls"),
                    text(breaker, "ignoredCalls"),
                    text(breaker, "rejectedCalls"),
                    text(breaker, "consecutiveFailures"));
            JsonNode opening = null;
            for (JsonNode transition : breaker.path("transitions")) {
                // Auto can go from closed to half-open, and an earlier outage's opening does not explain that.
                if (!text(transition, "to").equals("HALF_OPEN")) {
                    opening = text(transition, "to").equals("OPEN") ? transition : null;
                }
            }
            if (opening != null && !text(breaker, "state").equals("CLOSED")) {
                causes.add(text(breaker, "name") + " opened at " + moment(opening) + ": " + text(opening, "cause"));
            }
        }
        table.print(out);
        if (!causes.isEmpty()) {
            out.println();
        }
        causes.forEach(cause -> line(out, cause));
    }

    private void printAuto(PrintWriter out) {
        Table table = new Table("AUTO", "RUNNING", "OVERDUE", "DECISION");
        for (JsonNode breaker : report.path("breakers")) {
            JsonNode auto = breaker.path("auto");
            if (auto.isObject() && isInUse(breaker)) {
                table.add(
                        text(breaker, "name"), text(auto, "running"), text(auto, "overdue"), text(auto, "explanation"));
            }
        }
        table.print(out);
    }

    /** The parent of keyed breakers usually gets no call, and has nothing to explain. */
    private static boolean isInUse(JsonNode breaker) {
        return !text(breaker, "state").equals("CLOSED")
                || Stream.of("/successfulCalls", "/failedCalls", "/ignoredCalls", "/auto/running")
                        .anyMatch(count -> breaker.at(count).asLong() > 0);
    }

    private void printObservations(PrintWriter out) {
        Table table = new Table(
                "MEASURED",
                "CALLS",
                "FAILURE-RATE",
                "LONGEST-STREAK",
                "P50",
                "P90",
                "P99",
                "MAX",
                "PEAK-CONCURRENT",
                "WOULD-REJECT");
        for (JsonNode breaker : report.path("breakers")) {
            JsonNode seen = breaker.path("observations");
            if (seen.isObject()) {
                JsonNode latency = seen.path("latencyMillis");
                table.add(
                        text(breaker, "name"),
                        text(seen, "calls"),
                        Durations.number(seen.path("failureRate").asDouble()) + "%",
                        text(seen, "longestFailureStreak"),
                        time(latency.path("p50")),
                        time(latency.path("p90")),
                        time(latency.path("p99")),
                        time(latency.path("max")),
                        text(seen, "peakConcurrency"),
                        breaker.path("observed").asBoolean() ? text(breaker, "rejectedCalls") : "-");
            }
        }
        table.print(out);
    }

    private static String state(JsonNode breaker) {
        StringJoiner notes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        if (breaker.path("observed").asBoolean()) {
            notes.add("observed");
        }
        if (breaker.path("forced").asBoolean()) {
            notes.add("forced");
        } else if (text(breaker, "state").equals("OPEN") && !breaker.hasNonNull("auto")) {
            long seconds = (breaker.path("retryAfterMillis").asLong() + 999) / 1000;
            notes.add("probe in " + Durations.format(Duration.ofSeconds(seconds)));
        }
        return text(breaker, "state") + notes;
    }

    private static Instant moment(JsonNode object) {
        return Instant.parse(text(object, "time")).truncatedTo(ChronoUnit.SECONDS);
    }

    private static String time(JsonNode millis) {
        return Durations.format(Duration.ofNanos(Math.round(millis.asDouble() * 1e6)));
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asText();
    }

    private static void line(PrintWriter out, String text) {
        out.println(Log.oneLine(text));
    }
}
