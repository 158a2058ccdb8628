package dev.retrofuse.agent.http;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.Metric;
import dev.retrofuse.agent.status.Series;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One scrape of the {@link Series}. Nothing is registered anywhere, so a reload can leave no stale or duplicate
 * series. Only the client's model and writer are used: its registry and exporters would read the app's Prometheus
 * settings.
 */
final class Metrics {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final Map<String, MetricSnapshot.Builder<?>> byName = new HashMap<>();

    /** Those of the summary that is being read. Its count follows them. */
    private Quantiles.Builder quantiles = Quantiles.builder();

    private Metrics() {}

    static byte[] text(AgentRegistry registry) throws IOException {
        Metrics scrape = new Metrics();
        Series.listOf(registry).forEach(scrape::add);
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        scrape.byName.values().forEach(metric -> all.metricSnapshot(metric.build()));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, all.build());
        return text.toByteArray();
    }

    private void add(Series series) {
        if (series.metric.kind == Metric.Kind.SUMMARY) {
            addToSummary(series);
        } else if (series.metric.kind == Metric.Kind.COUNTER) {
            builder(series.metric, CounterSnapshot.Builder.class, CounterSnapshot::builder)
                    .dataPoint(new CounterDataPointSnapshot(series.value, labels(series.labels), null, 0));
        } else if (!Double.isNaN(series.value)) {
            builder(series.metric, GaugeSnapshot.Builder.class, GaugeSnapshot::builder)
                    .dataPoint(new GaugeDataPointSnapshot(series.value, labels(series.labels), null));
        }
    }

    private void addToSummary(Series series) {
        Map<String, String> ofSummary = new HashMap<>(series.labels);
        String quantile = requireNonNull(ofSummary.remove("quantile"));
        if (!series.isCount()) {
            quantiles.quantile(Double.parseDouble(quantile), series.value);
            return;
        }
        builder(series.metric, SummarySnapshot.Builder.class, SummarySnapshot::builder)
                .dataPoint(SummaryDataPointSnapshot.builder()
                        .labels(labels(ofSummary))
                        .count((long) series.value)
                        .quantiles(quantiles.build())
                        .build());
        quantiles = Quantiles.builder();
    }

    private <B extends MetricSnapshot.Builder<B>> B builder(Metric metric, Class<B> type, Supplier<B> create) {
        return type.cast(byName.computeIfAbsent(
                metric.name, name -> create.get().name("retrofuse_" + name).help(metric.help)));
    }

    private static Labels labels(Map<String, String> labels) {
        return Labels.of(new ArrayList<>(labels.keySet()), new ArrayList<>(labels.values()));
    }
}
