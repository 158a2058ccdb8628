package dev.retrofuse.agent.telemetry.opentelemetry;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.Measurements;
import dev.retrofuse.agent.status.Metric;
import dev.retrofuse.agent.status.Series;
import dev.retrofuse.agent.telemetry.Exporter;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.BatchCallback;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import io.opentelemetry.api.metrics.ObservableMeasurement;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Has the global OpenTelemetry, and each that is a Spring bean, read the series whenever it exports. */
public final class Instruments implements Exporter {
    private static final String SCOPE = "dev.retrofuse";

    /** A callback's handle refers to its meter, so it is weak too. The callback itself keeps it, for as long as the meter lives. */
    private final Map<MeterProvider, WeakReference<BatchCallback>> callbacks = new WeakHashMap<>();

    @Override
    public boolean update(AgentRegistry registry, List<Object> beans) throws ReflectiveOperationException {
        List<Object> candidates = new ArrayList<>(beans);
        // GlobalOpenTelemetry.get() would install a no-op for good, and the app's own set-up would then throw.
        if (Internals.isInitialized(GlobalOpenTelemetry.class)) {
            candidates.add(Internals.staticField(GlobalOpenTelemetry.class, "globalOpenTelemetry"));
        }
        for (Object candidate : candidates) {
            if (candidate instanceof OpenTelemetry) {
                MeterProvider provider = ((OpenTelemetry) candidate).getMeterProvider();
                Meter meter = provider.get(SCOPE);
                if (!meter.equals(MeterProvider.noop().get(SCOPE))) {
                    callbacks.computeIfAbsent(
                            provider, first -> new WeakReference<>(new Callback(meter, registry).handle));
                }
            }
        }
        return !callbacks.isEmpty();
    }

    @Override
    public void close() {
        for (WeakReference<BatchCallback> reference : callbacks.values()) {
            BatchCallback callback = reference.get();
            if (callback != null) {
                callback.close();
            }
        }
    }

    /** Records every series, in an instrument for each metric. */
    private static final class Callback {
        final BatchCallback handle;

        private final AgentRegistry registry;
        private final Map<String, ObservableDoubleMeasurement> instruments = new HashMap<>();

        Callback(Meter meter, AgentRegistry registry) {
            this.registry = registry;
            for (Metric metric : Measurements.metrics()) {
                instruments.put(
                        metric.name,
                        metric.kind == Metric.Kind.COUNTER
                                ? meter.counterBuilder(metric.dottedName())
                                        .ofDoubles()
                                        .setDescription(metric.help)
                                        .buildObserver()
                                : meter.gaugeBuilder(metric.dottedName())
                                        .setDescription(metric.help)
                                        .buildObserver());
            }
            List<ObservableMeasurement> all = new ArrayList<>(instruments.values());
            handle = meter.batchCallback(this::record, all.remove(0), all.toArray(new ObservableMeasurement[0]));
        }

        private void record() {
            for (Series series : Series.listOf(registry)) {
                if (!series.isCount() && !Double.isNaN(series.value)) {
                    AttributesBuilder attributes = Attributes.builder();
                    series.labels.forEach(attributes::put);
                    requireNonNull(instruments.get(series.metric.name)).record(series.value, attributes.build());
                }
            }
        }
    }
}
