package dev.retrofuse.agent.http;

import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.Locale;

/** The metrics that {@code /metrics} has. Each one's name is its constant's, after {@code retrofuse_}. */
enum Metric {
    BUILD_INFO("Always 1; the label has the agent's version."),
    FLEET_CONNECTED("1 while this JVM is connected to its fleet."),
    CONFIG_RELOAD_FAILED("1 while the config file is invalid and an older config stays in force."),
    BREAKER_STATE("1 for the state that the breaker is in, 0 for the others."),
    BREAKER_FORCED("1 while the breaker is forced open or closed."),
    BREAKER_OPENED_BY_FLEET("1 if the fleet opened the breaker, and no probe of its own has ended since."),
    BREAKER_OBSERVED("1 if the breaker only observes, and refuses nothing."),
    BREAKER_CONSECUTIVE_FAILURES("Failures since the last success."),
    BREAKER_CALLS_TOTAL("Calls by how they ended."),
    BREAKER_TRANSITIONS_TOTAL("Times that the breaker entered the state."),
    BREAKER_FAILURE_RATIO("Share of all timed calls that failed."),
    BREAKER_LONGEST_FAILURE_STREAK("Most timed calls that failed in a row."),
    BREAKER_PEAK_CONCURRENCY("Most timed calls that ran at once."),
    BREAKER_LATENCY_SECONDS("How long all timed calls took."),
    RULE_STATUS("1 for the status that the rule has, 0 for the others."),
    RULE_MODE("Always 1; the label has the rule's mode."),
    RULE_METHODS("Methods that the rule covers."),
    RULE_PROBLEMS("Problems that the rule reports."),
    RULE_INJECTING("1 while inject makes the rule's calls slow or fail on purpose."),
    FALLBACK_CALLS_TOTAL("Times that a fallback was reached, by what came of it.");

    private final String help;

    Metric(String help) {
        this.help = help;
    }

    MetricSnapshot describe(MetricSnapshot.Builder<?> points) {
        return points.name("retrofuse_" + name().toLowerCase(Locale.ROOT))
                .help(help)
                .build();
    }
}
