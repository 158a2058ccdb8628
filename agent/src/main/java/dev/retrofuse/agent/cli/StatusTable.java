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

    private static final int MOST_ERRORS = 5;

    /** A key can have 512 characters, and its name is printed up to four times. */
    private static final int LONGEST_NAME = 100;

    private static final ObjectMapper JSON = new ObjectMapper();

    private final JsonNode report;

    StatusTable(String json) throws IOException {
        report = JSON.readTree(json);
    }

    void print(PrintWriter out) {
        line(
                out,
                "Retrofuse " + text(report, "version") + " with " + text(report, "configPath") + " at "
                        + moment(report, "time"));
        if (report.hasNonNull("lastReloadError")) {
            printRefusal(out, text(report, "lastReloadError").split("\\R", -1));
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
            out.println("a preset does not find a client that the app has shaded into another package");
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
            if (Stream.of("retries", "hedges", "timeouts")
                    .anyMatch(count -> rule.path(count).asLong() > 0)) {
                line(
                        out,
                        "  retries " + text(rule, "retries") + ", hedges " + text(rule, "hedges") + ", timeouts "
                                + text(rule, "timeouts"));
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

    private static void printRefusal(PrintWriter out, String[] errors) {
        out.println("!! THE FILE IS NOT THE CONFIG IN FORCE. It was refused, and the old config still applies:");
        Stream.of(errors).limit(MOST_ERRORS).forEach(error -> line(out, "!!   " + error));
        if (errors.length > MOST_ERRORS) {
            line(out, "!!   and " + (errors.length - MOST_ERRORS) + " more, which check and status --json list");
        }
    }

    private void printBreakers(PrintWriter out) {
        Table table = new Table("BREAKER", "STATE", "OK", "FAILED", "IGNORED", "REJECTED", "STREAK");
        List<String> reasons = new ArrayList<>();
        for (JsonNode breaker : report.path("breakers")) {
            table.add(
                    name(breaker),
                    state(breaker),
                    text(breaker, "successfulCalls"),
                    text(breaker, "failedCalls"),
                    text(breaker, "ignoredCalls"),
                    String.valueOf(breaker.path("rejectedCalls").asLong()
                            - breaker.path("wouldRejectCalls").asLong()),
                    text(breaker, "consecutiveFailures"));
            if (breaker.hasNonNull("trouble")) {
                reasons.add(name(breaker) + " is closed, but " + text(breaker, "trouble"));
            } else if (breaker.hasNonNull("downSince") && !breaker.path("idle").asBoolean()) {
                reasons.add(name(breaker) + " " + outage(breaker));
                // An outage can change, as when a hang turns into errors.
                if (breaker.hasNonNull("lastFailure")
                        && !text(breaker, "firstCause").contains(text(breaker, "lastFailure"))) {
                    reasons.add("  its latest failure: " + text(breaker, "lastFailure"));
                }
            }
        }
        table.print(out);
        if (!reasons.isEmpty()) {
            out.println();
        }
        reasons.forEach(reason -> line(out, reason));
    }

    private String outage(JsonNode breaker) {
        Instant since = moment(breaker, "downSince");
        long seconds = Math.max(0, ChronoUnit.SECONDS.between(since, moment(report, "time")));
        String length = seconds < 60
                ? seconds + " s"
                : (seconds < 3600 ? "" : seconds / 3600 + " h ") + seconds / 60 % 60 + " min";
        return "down since " + since + " (" + length + "): " + text(breaker, "firstCause");
    }

    private void printAuto(PrintWriter out) {
        Table table = new Table("AUTO", "RUNNING", "OVERDUE", "DECISION");
        for (JsonNode breaker : report.path("breakers")) {
            JsonNode auto = breaker.path("auto");
            if (auto.isObject() && isInUse(breaker)) {
                table.add(name(breaker), text(auto, "running"), text(auto, "overdue"), text(auto, "explanation"));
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
                long wouldReject = breaker.path("wouldRejectCalls").asLong();
                JsonNode latency = seen.path("latencyMillis");
                table.add(
                        name(breaker),
                        text(seen, "calls"),
                        Durations.number(seen.path("failureRate").asDouble()) + "%",
                        text(seen, "longestFailureStreak"),
                        time(latency.path("p50")),
                        time(latency.path("p90")),
                        time(latency.path("p99")),
                        time(latency.path("max")),
                        text(seen, "peakConcurrency"),
                        breaker.path("observed").asBoolean() || wouldReject > 0 ? String.valueOf(wouldReject) : "-");
            }
        }
        table.print(out);
    }

    /** Leaves out the middle of a long one, since keys often differ only at the end. */
    private static String name(JsonNode breaker) {
        int[] letters = text(breaker, "name").codePoints().toArray();
        int end = LONGEST_NAME / 4;
        return letters.length <= LONGEST_NAME
                ? text(breaker, "name")
                : new String(letters, 0, LONGEST_NAME - end) + "..." + new String(letters, letters.length - end, end);
    }

    private static String state(JsonNode breaker) {
        String state = text(breaker, "state");
        boolean observed = breaker.path("observed").asBoolean();
        StringJoiner notes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        if (observed) {
            notes.add("observed");
        }
        if (breaker.path("forced").asBoolean()) {
            notes.add("forced");
        } else if (breaker.path("idle").asBoolean()) {
            notes.add("idle");
        } else if (breaker.hasNonNull("probeRunningMillis")) {
            notes.add("probe running for " + breaker.path("probeRunningMillis").asLong() / 1000 + "s");
        } else if (state.equals("OPEN") && !breaker.hasNonNull("auto")) {
            long seconds = (breaker.path("retryAfterMillis").asLong() + 999) / 1000;
            notes.add("probe in " + Durations.format(Duration.ofSeconds(seconds)));
        }
        return (observed && !state.equals("CLOSED") ? "WOULD-OPEN" : state) + notes;
    }

    private static Instant moment(JsonNode object, String field) {
        return Instant.parse(text(object, field)).truncatedTo(ChronoUnit.SECONDS);
    }

    private static String time(JsonNode millis) {
        return Durations.rounded(Math.round(millis.asDouble() * 1e6));
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asText();
    }

    private static void line(PrintWriter out, String text) {
        out.println(Log.oneLine(text));
    }
}
