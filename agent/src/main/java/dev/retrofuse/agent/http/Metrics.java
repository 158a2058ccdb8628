package dev.retrofuse.agent.http;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.AutoReport;
import dev.retrofuse.agent.status.BreakerSample;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.FleetView;
import dev.retrofuse.agent.status.Measurement;
import dev.retrofuse.agent.status.Measurements;
import dev.retrofuse.agent.status.Metric;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.agent.status.RuleStatus;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One scrape of the {@link Measurements}. Nothing is registered anywhere, so a reload can leave no stale or duplicate
 * series. Only the client's model and writer are used: its registry and exporters would read the app's Prometheus
 * settings.
 */
final class Metrics {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    /** Only the endpoint counts transitions, so {@code /status} has no such field. */
    private static final Metric TRANSITIONS =
            Metric.counter("breaker_transitions_total", "Times that the breaker entered the state.");

    private final Map<String, MetricSnapshot.Builder<?>> byName = new HashMap<>();

    private Metrics() {}

    static byte[] text(AgentRegistry registry, TransitionCounts transitions) throws IOException {
        Metrics scrape = new Metrics();
        scrape.add(Measurements.AGENT, registry, Labels.EMPTY);
        registry.breakers().forEach(breaker -> scrape.addBreaker(breaker, transitions));
        registry.rules().forEach(scrape::addRule);
        FleetView fleet = registry.fleet();
        if (fleet != null) {
            scrape.add(Measurements.FLEET, fleet, Labels.of("group", encodable(fleet.group())));
        }
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        scrape.byName.values().forEach(metric -> all.metricSnapshot(metric.build()));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, all.build());
        return text.toByteArray();
    }

    private void addBreaker(BreakerView breaker, TransitionCounts transitions) {
        Labels name = Labels.of("name", encodable(breaker.name()));
        add(Measurements.BREAKER, new BreakerSample(breaker), name);
        for (CircuitState state : CircuitState.values()) {
            counter(TRANSITIONS, name.add("state", labelOf(state)), transitions.into(state, breaker.name()));
        }
        AutoReport auto = breaker.auto();
        if (auto != null) {
            add(Measurements.AUTO, auto, name);
        }
        Observations seen = breaker.observations();
        if (seen != null) {
            add(Measurements.OBSERVATIONS, seen, name);
        }
    }

    private void addRule(RuleStatus rule) {
        Labels name = Labels.of("rule", encodable(rule.name()));
        add(Measurements.RULE, rule, name);
        rule.fallbacks().forEach(counts -> add(Measurements.FALLBACK, counts, name.add("fallback", counts.label)));
    }

    private <T> void add(List<Measurement<T>> measurements, T subject, Labels ofSubject) {
        for (Measurement<T> measurement : measurements) {
            Metric metric = measurement.metric;
            Object value = metric == null ? null : measurement.read(subject);
            if (metric == null || value == null) {
                continue;
            }
            Labels labels = metric.outcome == null ? ofSubject : ofSubject.add("outcome", metric.outcome);
            switch (metric.kind) {
                case GAUGE:
                    gauge(metric, labels, value);
                    break;
                case COUNTER:
                    counter(metric, labels, (Number) value);
                    break;
                case STATE_SET:
                    for (Enum<?> state : ((Enum<?>) value).getDeclaringClass().getEnumConstants()) {
                        gauge(
                                metric,
                                labels.add(requireNonNull(measurement.field), labelOf(state)),
                                state.equals(value));
                    }
                    break;
                case INFO:
                    gauge(metric, labels.add(requireNonNull(measurement.field), value.toString()), 1);
                    break;
                case SUMMARY:
                    summary(metric, labels, (Observations) value);
                    break;
            }
        }
    }

    private void gauge(Metric metric, Labels labels, Object value) {
        builder(metric, GaugeSnapshot.Builder.class, GaugeSnapshot::builder)
                .dataPoint(new GaugeDataPointSnapshot(toNumber(value), labels, null));
    }

    private void counter(Metric metric, Labels labels, Number value) {
        builder(metric, CounterSnapshot.Builder.class, CounterSnapshot::builder)
                .dataPoint(new CounterDataPointSnapshot(value.doubleValue(), labels, null, 0));
    }

    private void summary(Metric metric, Labels labels, Observations seen) {
        Quantiles.Builder latency = Quantiles.builder();
        for (double quantile : new double[] {0.5, 0.9, 0.99, 1}) {
            latency.quantile(quantile, seen.latency(quantile).toNanos() / 1e9);
        }
        builder(metric, SummarySnapshot.Builder.class, SummarySnapshot::builder)
                .dataPoint(SummaryDataPointSnapshot.builder()
                        .labels(labels)
                        .count(seen.calls())
                        .quantiles(latency.build())
                        .build());
    }

    private <B extends MetricSnapshot.Builder<B>> B builder(Metric metric, Class<B> type, Supplier<B> create) {
        return type.cast(byName.computeIfAbsent(
                metric.name, name -> create.get().name("retrofuse_" + name).help(metric.help)));
    }

    private static double toNumber(Object value) {
        if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        }
        return value instanceof Collection ? ((Collection<?>) value).size() : ((Number) value).doubleValue();
    }

    private static String labelOf(Enum<?> state) {
        return state.name().toLowerCase(ROOT);
    }

    /** Escapes unpaired surrogates. UTF-8 writes each as "?", and two keys with the same label fail the scrape. */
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
