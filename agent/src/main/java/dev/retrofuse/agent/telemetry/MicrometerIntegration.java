package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.internal.Transition;
import java.lang.instrument.Instrumentation;
import java.util.List;

/** {@code telemetry: micrometer}: meters, and Spring Boot's health page. */
public final class MicrometerIntegration extends Integration implements AgentRegistry.Observer {
    private final AppLibrary<Exporter> meters = library(
            "io.micrometer.core.instrument.MeterRegistry",
            AppLibrary.adapter("micrometer.Meters", Exporter.class, null));
    private final SpringHealth health = new SpringHealth();

    public MicrometerIntegration(AgentRegistry registry, Instrumentation instrumentation) {
        super("micrometer", registry, instrumentation);
    }

    @Override
    public void start() {
        registry.addObserver(this);
        super.start();
    }

    @Override
    public synchronized void stop() {
        registry.removeObserver(this);
        super.stop();
    }

    @Override
    public void onTransition(Transition transition) {}

    /** Micrometer needs a meter for each series beforehand. */
    @Override
    public void onMembersChanged() {
        lookSoon();
    }

    @Override
    List<Exporter> exporters() {
        List<Exporter> exporters = meters.started();
        exporters.add(health);
        return exporters;
    }

    @Override
    String whyNoMetrics() {
        return "no MeterRegistry is a Spring bean or has been added to the global one";
    }
}
