package dev.retrofuse.agent.status;

import static dev.retrofuse.agent.status.Measurement.field;
import static dev.retrofuse.agent.status.Measurement.metricOnly;
import static dev.retrofuse.agent.status.Metric.counter;
import static dev.retrofuse.agent.status.Metric.counters;
import static dev.retrofuse.agent.status.Metric.gauge;
import static dev.retrofuse.agent.status.Metric.info;
import static dev.retrofuse.agent.status.Metric.stateSet;
import static dev.retrofuse.agent.status.Metric.summary;
import static java.util.Arrays.asList;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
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
                    info("build_info", "version", "Always 1; the label has the agent's version.")),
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
            field("parent", sample -> sample.breaker.parent()),
            field(
                    "state",
                    sample -> sample.reading.state,
                    stateSet("breaker_state", "state", "1 for the state that the breaker is in, 0 for the others.")),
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
            field(
                    "rejections",
                    BreakerSample::rejections,
                    counters("breaker_rejections_total", "reason", "Calls that really were refused, by the reason.")),
            field("wouldRejectCalls", sample -> sample.reading.wouldReject()),
            metricOnly(
                    Measurements::wouldReject,
                    counter("breaker_would_reject_total", "Calls that ran only because their rule was observing.")),
            metricOnly(
                    Measurements::timesEntered,
                    counters("breaker_transitions_total", "state", "Times that the breaker entered the state.")),
            field("downSince", BreakerSample::downSince),
            metricOnly(
                    Measurements::secondsDown,
                    gauge("breaker_down_seconds", "How long ago the breaker was last closed; 0 while it is.")),
            field("firstCause", BreakerSample::firstCause),
            field("trouble", BreakerSample::trouble),
            field(
                    "idle",
                    BreakerSample::isIdle,
                    gauge("breaker_idle", "1 if the breaker is not closed only because no call needs it.")),
            field("retryAfterMillis", sample -> sample.breaker.retryAfter().toMillis()),
            field("probeRunningMillis", BreakerSample::probeRunningMillis),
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
            field("mode", RuleStatus::mode, info("rule_mode", "mode", "Always 1; the label has the rule's mode.")),
            field(
                    "status",
                    RuleStatus::status,
                    stateSet("rule_status", "status", "1 for the status that the rule has, 0 for the others.")),
            field("breaker", RuleStatus::breaker),
            field(
                    "injecting",
                    RuleStatus::isInjecting,
                    gauge("rule_injecting", "1 while inject makes the rule's calls slow or fail on purpose.")),
            field("retries", RuleStatus::retries, counter("rule_retries_total", "Attempts that retry has added.")),
            field("hedges", RuleStatus::hedges, counter("rule_hedges_total", "Attempts that hedge has added.")),
            field(
                    "timeouts",
                    RuleStatus::timeouts,
                    counter("rule_timeouts_total", "Attempts that passed the timeout.")),
            field("methods", RuleStatus::methods, gauge("rule_methods", "Methods that the rule covers.")),
            field("problems", RuleStatus::problems, gauge("rule_problems", "Problems that the rule reports.")));

    public static final List<Measurement<FallbackCounts>> FALLBACK = asList(
            field("name", counts -> counts.label),
            field("breaker", counts -> counts.breaker),
            field("answered", counts -> counts.answered.sum(), FALLBACK_CALLS.withOutcome("answered")),
            field("failed", counts -> counts.failed.sum(), FALLBACK_CALLS.withOutcome("failed")),
            field("skipped", counts -> counts.skipped.sum(), FALLBACK_CALLS.withOutcome("skipped")));

    private Measurements() {}

    /** Each metric once. */
    public static Collection<Metric> metrics() {
        Map<String, Metric> byName = new LinkedHashMap<>();
        Stream.of(AGENT, FLEET, BREAKER, AUTO, OBSERVATIONS, RULE, FALLBACK)
                .flatMap(List::stream)
                .map(measurement -> measurement.metric)
                .filter(Objects::nonNull)
                .forEach(metric -> byName.putIfAbsent(metric.name, metric));
        return byName.values();
    }

    /** Most breakers never observe, and need no such series. */
    private static @Nullable Long wouldReject(BreakerSample sample) {
        long calls = sample.reading.wouldReject();
        return calls > 0 || sample.breaker.isObserved() ? calls : null;
    }

    private static Map<String, Long> timesEntered(BreakerSample sample) {
        Map<String, Long> byState = new LinkedHashMap<>();
        for (CircuitState state : CircuitState.values()) {
            byState.put(
                    Series.labelOf(state),
                    sample.breaker.history().transitions().timesEntered(state));
        }
        return byState;
    }

    private static double secondsDown(BreakerSample sample) {
        Instant since = sample.downSince();
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, Instant.now()).toMillis() / 1e3);
    }

    private static @Nullable String lastFailure(BreakerSample sample) {
        Failure last = sample.breaker.lastFailure();
        return last == null ? null : last.description;
    }
}
