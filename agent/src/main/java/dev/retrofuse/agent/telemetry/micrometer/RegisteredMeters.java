package dev.retrofuse.agent.telemetry.micrometer;

import dev.retrofuse.agent.status.Metric;
import dev.retrofuse.agent.status.Series;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The agent's meters in one registry. It does not hold the registry, which may belong to an app that is undeployed. */
final class RegisteredMeters {
    /** Micrometer holds what a meter reads only weakly, so these keys are what keeps each series alive. */
    private final Map<Series, Meter.Id> meters = new HashMap<>();

    /** The tags that the registry's filters add to each metric. */
    private final Map<String, Set<String>> tagNames = new HashMap<>();

    void update(MeterRegistry registry, Set<Series> wanted) {
        retain(registry, wanted);
        try {
            addMissing(registry, wanted);
        } catch (IllegalArgumentException tagsChanged) {
            // The app has added a common tag. Prometheus refuses a metric whose meters differ in that, and an old
            // Micrometer throws that at whoever adds such a registry, so all are registered afresh.
            retain(registry, Collections.emptySet());
            addMissing(registry, wanted);
        }
    }

    void retain(MeterRegistry registry, Set<Series> wanted) {
        for (Series series : new ArrayList<>(meters.keySet())) {
            if (!wanted.contains(series)) {
                registry.remove(meters.remove(series));
            }
        }
        if (meters.isEmpty()) {
            tagNames.clear();
        }
    }

    private void addMissing(MeterRegistry registry, Set<Series> wanted) {
        for (Series series : wanted) {
            if (!meters.containsKey(series)) {
                Meter.Id id = register(series, registry).getId();
                meters.put(series, id);
                Set<String> names = id.getTags().stream().map(Tag::getKey).collect(Collectors.toSet());
                if (!tagNames.computeIfAbsent(series.metric.name, first -> names)
                        .equals(names)) {
                    throw new IllegalArgumentException("the app's filters give " + id.getName() + " differing tags");
                }
            }
        }
    }

    private static Meter register(Series series, MeterRegistry registry) {
        Metric metric = series.metric;
        List<Tag> tags = new ArrayList<>();
        series.labels.forEach((label, value) -> tags.add(Tag.of(label, value)));
        return metric.kind == Metric.Kind.COUNTER
                ? FunctionCounter.builder(metric.dottedName(), series, Series::currentValue)
                        .description(metric.help)
                        .tags(tags)
                        .register(registry)
                : Gauge.builder(metric.dottedName(), series, Series::currentValue)
                        .description(metric.help)
                        .tags(tags)
                        .register(registry);
    }
}
