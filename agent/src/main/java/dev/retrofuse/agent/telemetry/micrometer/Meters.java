package dev.retrofuse.agent.telemetry.micrometer;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.Metric;
import dev.retrofuse.agent.status.Series;
import dev.retrofuse.agent.telemetry.Exporter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Keeps a meter for each series, in the global registry and in those of Spring's that it does not reach. */
public final class Meters implements Exporter {
    /** By each series' name and labels. */
    private final Map<MeterRegistry, Map<Object, Registered>> byRegistry = new WeakHashMap<>();

    @Override
    public boolean update(AgentRegistry agent, List<Object> beans) {
        Map<Object, Series> wanted = new HashMap<>();
        for (Series series : Series.listOf(agent)) {
            if (!series.isCount()) {
                wanted.put(Arrays.asList(series.metric.name, series.labels), series);
            }
        }
        Set<MeterRegistry> targets = outermost(beans);
        byRegistry.forEach((registry, meters) ->
                removeOthers(registry, meters, targets.contains(registry) ? wanted.keySet() : Collections.emptySet()));
        for (MeterRegistry registry : targets) {
            Map<Object, Registered> meters = byRegistry.computeIfAbsent(registry, first -> new HashMap<>());
            wanted.forEach((id, series) ->
                    meters.computeIfAbsent(id, first -> new Registered(series, registry)).series = series);
        }
        return targets.size() > 1 || !Metrics.globalRegistry.getRegistries().isEmpty();
    }

    @Override
    public void close() {
        byRegistry.forEach((registry, meters) -> removeOthers(registry, meters, Collections.emptySet()));
    }

    private static void removeOthers(MeterRegistry registry, Map<Object, Registered> meters, Set<Object> wanted) {
        meters.entrySet().removeIf(meter -> {
            boolean gone = !wanted.contains(meter.getKey());
            if (gone) {
                registry.remove(meter.getValue().id);
            }
            return gone;
        });
    }

    /** A composite passes its meters on, and Micrometer warns of one that is registered twice. */
    private static Set<MeterRegistry> outermost(List<Object> beans) {
        Set<MeterRegistry> registries = Collections.newSetFromMap(new IdentityHashMap<>());
        registries.add(Metrics.globalRegistry);
        beans.stream().filter(MeterRegistry.class::isInstance).forEach(bean -> registries.add((MeterRegistry) bean));
        for (MeterRegistry registry : new ArrayList<>(registries)) {
            removeChildren(registry, registries);
        }
        return registries;
    }

    private static void removeChildren(MeterRegistry registry, Set<MeterRegistry> from) {
        if (registry instanceof CompositeMeterRegistry) {
            for (MeterRegistry child : ((CompositeMeterRegistry) registry).getRegistries()) {
                from.remove(child);
                removeChildren(child, from);
            }
        }
    }

    /** What a meter reads. Micrometer holds it weakly. */
    private static final class Registered {
        final Meter.Id id;

        /** A key that was evicted and has come back has a new breaker under its old name. */
        volatile Series series;

        Registered(Series series, MeterRegistry registry) {
            this.series = series;
            Metric metric = series.metric;
            List<Tag> tags = new ArrayList<>();
            series.labels.forEach((label, value) -> tags.add(Tag.of(label, value)));
            Meter meter = metric.kind == Metric.Kind.COUNTER
                    ? FunctionCounter.builder(metric.dottedName(), this, Registered::value)
                            .description(metric.help)
                            .tags(tags)
                            .register(registry)
                    : Gauge.builder(metric.dottedName(), this, Registered::value)
                            .description(metric.help)
                            .tags(tags)
                            .register(registry);
            this.id = meter.getId();
        }

        private double value() {
            return series.currentValue();
        }
    }
}
