package dev.retrofuse.agent.status;

import static dev.retrofuse.agent.status.Measurement.field;
import static dev.retrofuse.agent.status.Measurement.metricOnly;
import static dev.retrofuse.agent.status.Metric.counter;
import static dev.retrofuse.agent.status.Metric.gauge;
import static dev.retrofuse.agent.status.Metric.info;
import static dev.retrofuse.agent.status.Metric.stateSet;
import static dev.retrofuse.agent.status.Metric.summary;
import static java.util.Arrays.asList;

import dev.retrofuse.internal.Failure;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every value that {@code /status} and {@code /metrics} report, grouped by what it describes. To add one, add it to its
 * list and to {@code docs/http.md}. Released names must not change.
 */
public final class Measurements {
    private static final Metric CALLS = counter("breaker_calls_total", "Calls by how they ended.");
    private static final Metric FALLBACK_CALLS =
            counter("fallback_calls_total", "Times that a fallback was reached, by what came of it.");

    public static final List<Measurement<AgentRegistry>> AGENT = asList(
            field(
                    "version",
                    AgentRegistry::version,
                    info("build_info", "Always 1; the label has the agent's version.")),
            field("time", registry -> Instant.now()),
            field("configPath", AgentRegistry::configPath),
            field("lastReloadError", AgentRegistry::lastReloadError),
            metricOnly(
                    registry -> registry.lastReloadError() != null,
                    gauge(
                            "config_reload_failed",
                            "1 while the config file is invalid and an older config stays in force.")));

    public static final List<Measurement<FleetView>> FLEET = asList(
            field("group", FleetView::group),
            field("quorum", FleetView::quorum),
            field(
                    "connected",
                    FleetView::isConnected,
                    gauge("fleet_connected", "1 while this JVM is connected to its fleet.")));

    public static final List<Measurement<BreakerSample>> BREAKER = asList(
            field("name", sample -> sample.breaker.name()),
            field(
                    "state",
                    sample -> sample.reading.state,
                    stateSet("breaker_state", "1 for the state that the breaker is in, 0 for the others.")),
            field(
                    "forced",
                    sample -> sample.breaker.isForced(),
                    gauge("breaker_forced", "1 while the breaker is forced open or closed.")),
            field(
                    "openedByFleet",
                    sample -> sample.breaker.isOpenedByFleet(),
                    gauge(
                            "breaker_opened_by_fleet",
                            "1 if the fleet opened the breaker, and no probe of its own has ended since.")),
            field(
                    "observed",
                    sample -> sample.breaker.isObserved(),
                    gauge("breaker_observed", "1 if the breaker only observes, and refuses nothing.")),
            field(
                    "consecutiveFailures",
                    sample -> sample.reading.consecutiveFailures,
                    gauge("breaker_consecutive_failures", "Failures since the last success.")),
            field("successfulCalls", sample -> sample.reading.successful, CALLS.withOutcome("successful")),
            field("failedCalls", sample -> sample.reading.failed, CALLS.withOutcome("failed")),
            field("ignoredCalls", sample -> sample.reading.ignored, CALLS.withOutcome("ignored")),
            field("rejectedCalls", sample -> sample.reading.rejected, CALLS.withOutcome("rejected")),
            field("retryAfterMillis", sample -> sample.breaker.retryAfter().toMillis()),
            field("lastFailure", Measurements::lastFailure));

    public static final List<Measurement<AutoReport>> AUTO = asList(
            field("explanation", auto -> auto.explanation),
            field("usualLatencyMillis", AutoReport::usualLatencyMillis),
            metricOnly(
                    auto -> auto.usualLatency == null ? null : auto.usualLatency.toNanos() / 1e9,
                    gauge("breaker_auto_usual_latency_seconds", "How long auto has learnt that a healthy call takes.")),
            field(
                    "usualRate",
                    auto -> Math.round(auto.usualRate * 1000) / 1000.0,
                    gauge("breaker_auto_usual_rate", "How many calls a second auto has learnt to be usual.")),
            field("running", auto -> auto.running, gauge("breaker_auto_running_calls", "Calls that are running now.")),
            field(
                    "overdue",
                    auto -> auto.overdue,
                    gauge("breaker_auto_overdue_calls", "Running calls that have taken far longer than is usual.")),
            field(
                    "limit",
                    auto -> auto.limit,
                    gauge("breaker_auto_limit", "How many calls may run at once, while auto holds calls back.")));

    public static final List<Measurement<Observations>> OBSERVATIONS = asList(
            field("calls", Observations::calls),
            field("failureRate", seen -> Math.round(seen.failureRate() * 100) / 100.0),
            metricOnly(
                    seen -> seen.failureRate() / 100,
                    gauge("breaker_failure_ratio", "Share of all timed calls that failed.")),
            field(
                    "longestFailureStreak",
                    Observations::longestFailureStreak,
                    gauge("breaker_longest_failure_streak", "Most timed calls that failed in a row.")),
            field(
                    "peakConcurrency",
                    Observations::peakConcurrency,
                    gauge("breaker_peak_concurrency", "Most timed calls that ran at once.")),
            field("latencyMillis", seen -> seen, summary("breaker_latency_seconds", "How long all timed calls took.")));

    public static final List<Measurement<RuleStatus>> RULE = asList(
            field("name", RuleStatus::name),
            field("mode", RuleStatus::mode, info("rule_mode", "Always 1; the label has the rule's mode.")),
            field(
                    "status",
                    RuleStatus::status,
                    stateSet("rule_status", "1 for the status that the rule has, 0 for the others.")),
            field("breaker", RuleStatus::breaker),
            field(
                    "injecting",
                    RuleStatus::isInjecting,
                    gauge("rule_injecting", "1 while inject makes the rule's calls slow or fail on purpose.")),
            field("methods", RuleStatus::methods, gauge("rule_methods", "Methods that the rule covers.")),
            field("problems", RuleStatus::problems, gauge("rule_problems", "Problems that the rule reports.")));

    public static final List<Measurement<FallbackCounts>> FALLBACK = asList(
            field("name", counts -> counts.label),
            field("answered", counts -> counts.answered.sum(), FALLBACK_CALLS.withOutcome("answered")),
            field("failed", counts -> counts.failed.sum(), FALLBACK_CALLS.withOutcome("failed")),
            field("skipped", counts -> counts.skipped.sum(), FALLBACK_CALLS.withOutcome("skipped")));

    private Measurements() {}

    private static @Nullable String lastFailure(BreakerSample sample) {
        Failure last = sample.breaker.lastFailure();
        return last == null ? null : last.description;
    }
}
