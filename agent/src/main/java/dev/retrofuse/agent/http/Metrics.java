package dev.retrofuse.agent.http;

import static java.util.Locale.ROOT;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.status.Board;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.FallbackCounts;
import dev.retrofuse.agent.status.FleetView;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.Reading;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/**
 * One scrape, read from the board. Nothing is registered anywhere, so a reload can leave no stale or double series. Only
 * the client's model and writer are used: its registry and exporters would read the app's Prometheus settings.
 */
final class Metrics {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final Map<Metric, GaugeSnapshot.Builder> gauges = new EnumMap<>(Metric.class);
    private final Map<Metric, CounterSnapshot.Builder> counters = new EnumMap<>(Metric.class);
    private final Map<Metric, SummarySnapshot.Builder> summaries = new EnumMap<>(Metric.class);

    private Metrics() {}

    static byte[] text(Board board, TransitionCounts transitions) throws IOException {
        Metrics scrape = new Metrics();
        scrape.gauge(Metric.BUILD_INFO, Labels.of("version", board.version()), 1);
        scrape.flag(Metric.CONFIG_RELOAD_FAILED, Labels.EMPTY, board.lastReloadError() != null);
        board.breakers().forEach(breaker -> scrape.add(breaker, transitions));
        board.rules().forEach(scrape::add);
        FleetView fleet = board.fleet();
        if (fleet != null) {
            scrape.flag(Metric.FLEET_CONNECTED, Labels.of("group", encodable(fleet.group())), fleet.isConnected());
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, scrape.snapshots());
        return text.toByteArray();
    }

    private void add(BreakerView breaker, TransitionCounts transitions) {
        Labels name = Labels.of("name", encodable(breaker.name()));
        Reading reading = breaker.read();
        for (CircuitState state : CircuitState.values()) {
            Labels inState = name.add("state", state.name().toLowerCase(ROOT));
            flag(Metric.BREAKER_STATE, inState, reading.state == state);
            counter(Metric.BREAKER_TRANSITIONS_TOTAL, inState, transitions.into(state, breaker.name()));
        }
        flag(Metric.BREAKER_FORCED, name, breaker.isForced());
        flag(Metric.BREAKER_OPENED_BY_FLEET, name, breaker.isOpenedByFleet());
        flag(Metric.BREAKER_OBSERVED, name, breaker.isObserved());
        gauge(Metric.BREAKER_CONSECUTIVE_FAILURES, name, reading.consecutiveFailures);
        counter(Metric.BREAKER_CALLS_TOTAL, name.add("outcome", "successful"), reading.successful);
        counter(Metric.BREAKER_CALLS_TOTAL, name.add("outcome", "failed"), reading.failed);
        counter(Metric.BREAKER_CALLS_TOTAL, name.add("outcome", "ignored"), reading.ignored);
        counter(Metric.BREAKER_CALLS_TOTAL, name.add("outcome", "rejected"), reading.rejected);
        Observations seen = breaker.observations();
        if (seen != null) {
            add(seen, name);
        }
    }

    private void add(Observations seen, Labels name) {
        gauge(Metric.BREAKER_FAILURE_RATIO, name, seen.failureRate() / 100);
        gauge(Metric.BREAKER_LONGEST_FAILURE_STREAK, name, seen.longestFailureStreak());
        gauge(Metric.BREAKER_PEAK_CONCURRENCY, name, seen.peakConcurrency());
        Quantiles.Builder latency = Quantiles.builder();
        for (double quantile : new double[] {0.5, 0.9, 0.99, 1}) {
            latency.quantile(quantile, seen.latency(quantile).toNanos() / 1e9);
        }
        summaries
                .computeIfAbsent(Metric.BREAKER_LATENCY_SECONDS, metric -> SummarySnapshot.builder())
                .dataPoint(SummaryDataPointSnapshot.builder()
                        .labels(name)
                        .count(seen.calls())
                        .quantiles(latency.build())
                        .build());
    }

    private void add(RuleStatus rule) {
        Labels name = Labels.of("rule", encodable(rule.name()));
        RuleStatus.Status current = rule.status();
        for (RuleStatus.Status status : RuleStatus.Status.values()) {
            flag(Metric.RULE_STATUS, name.add("status", status.name().toLowerCase(ROOT)), status == current);
        }
        gauge(Metric.RULE_MODE, name.add("mode", rule.mode()), 1);
        gauge(Metric.RULE_METHODS, name, rule.methods().size());
        gauge(Metric.RULE_PROBLEMS, name, rule.problems().size());
        flag(Metric.RULE_INJECTING, name, rule.isInjecting());
        for (FallbackCounts counts : rule.fallbacks()) {
            Labels entry = name.add("fallback", counts.label);
            counter(Metric.FALLBACK_CALLS_TOTAL, entry.add("outcome", "answered"), counts.answered.sum());
            counter(Metric.FALLBACK_CALLS_TOTAL, entry.add("outcome", "failed"), counts.failed.sum());
            counter(Metric.FALLBACK_CALLS_TOTAL, entry.add("outcome", "skipped"), counts.skipped.sum());
        }
    }

    private void flag(Metric metric, Labels labels, boolean set) {
        gauge(metric, labels, set ? 1 : 0);
    }

    private void gauge(Metric metric, Labels labels, double value) {
        gauges.computeIfAbsent(metric, first -> GaugeSnapshot.builder())
                .dataPoint(new GaugeDataPointSnapshot(value, labels, null));
    }

    private void counter(Metric metric, Labels labels, long value) {
        counters.computeIfAbsent(metric, first -> CounterSnapshot.builder())
                .dataPoint(new CounterDataPointSnapshot((double) value, labels, null, 0));
    }

    private MetricSnapshots snapshots() {
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        gauges.forEach((metric, points) -> all.metricSnapshot(metric.describe(points)));
        counters.forEach((metric, points) -> all.metricSnapshot(metric.describe(points)));
        summaries.forEach((metric, points) -> all.metricSnapshot(metric.describe(points)));
        return all.build();
    }

    /** UTF-8 turns every half of a surrogate pair into "?", which would give two keys one series and void the scrape. */
    private static String encodable(String text) {
        StringBuilder whole = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (Character.getType(point) == Character.SURROGATE) {
                whole.append("\\u").append(Integer.toHexString(point));
            } else {
                whole.appendCodePoint(point);
            }
        });
        return whole.toString();
    }
}
