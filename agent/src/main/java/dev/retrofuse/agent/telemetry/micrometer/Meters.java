package dev.retrofuse.agent.telemetry.micrometer;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.Series;
import dev.retrofuse.agent.telemetry.Exporter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Keeps a meter for each series, in the global registry and in those of Spring's that it does not reach. */
public final class Meters implements Exporter {
    private final Map<MeterRegistry, RegisteredMeters> byRegistry = new WeakHashMap<>();

    /** A composite passes its meters on to these. They keep them when it lets go, as it does when Spring shuts down. */
    private final Set<MeterRegistry> children = Collections.newSetFromMap(new WeakHashMap<>());

    @Override
    public boolean update(AgentRegistry agent, List<Object> beans) {
        Set<MeterRegistry> targets = targets(beans);
        Set<Series> wanted = new HashSet<>(Series.listOf(agent));
        wanted.removeIf(Series::isCount);
        byRegistry.forEach((registry, meters) -> {
            if (!targets.contains(registry)) {
                meters.retain(registry, Collections.emptySet());
            }
        });
        for (MeterRegistry registry : targets) {
            try {
                byRegistry
                        .computeIfAbsent(registry, first -> new RegisteredMeters())
                        .update(registry, wanted);
            } catch (RuntimeException refused) {
                Log.fault("registering meters", refused);
            }
        }
        return !targets.isEmpty();
    }

    @Override
    public void close() {
        byRegistry.forEach((registry, meters) -> meters.retain(registry, Collections.emptySet()));
    }

    /** Only the outermost, since Micrometer warns of a meter that is registered twice. */
    private Set<MeterRegistry> targets(List<Object> beans) {
        Set<MeterRegistry> registries = new HashSet<>();
        // Until it has a child it exports nothing, and the app may still be giving it filters.
        if (!Metrics.globalRegistry.getRegistries().isEmpty()) {
            registries.add(Metrics.globalRegistry);
        }
        beans.stream().filter(MeterRegistry.class::isInstance).forEach(bean -> registries.add((MeterRegistry) bean));
        registries.forEach(this::noteChildren);
        registries.removeIf(registry -> children.contains(registry) || registry.isClosed());
        return registries;
    }

    private void noteChildren(MeterRegistry registry) {
        if (registry instanceof CompositeMeterRegistry) {
            for (MeterRegistry child : ((CompositeMeterRegistry) registry).getRegistries()) {
                children.add(child);
                noteChildren(child);
            }
        }
    }
}
