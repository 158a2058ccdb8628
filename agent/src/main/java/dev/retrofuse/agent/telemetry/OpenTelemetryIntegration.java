package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.CallListener;
import java.lang.instrument.Instrumentation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code telemetry: opentelemetry}: span attributes and metrics. The OpenTelemetry agent has a renamed copy of the API, and
 * passes the app's own on to that. So where that agent runs, only its copy is used.
 */
public final class OpenTelemetryIntegration extends Integration {
    private static final String OF_AGENT = "io.opentelemetry.javaagent.shaded.";

    /** It is initialised by the first use of a context. Until then the app may still choose how contexts are stored. */
    private static final String CONTEXTS = "io.opentelemetry.context.LazyStorage";

    private static final String API = "io.opentelemetry.api.OpenTelemetry";
    private static final String SPANS = "opentelemetry.CurrentSpan";
    private static final String METRICS = "opentelemetry.Instruments";

    private final AppLibrary<Spans> agentsSpans = library(
            OF_AGENT + CONTEXTS, AppLibrary.adapter(SPANS, Spans.class, OpenTelemetryIntegration::renameForAgent));
    private final AppLibrary<Spans> appsSpans = library(CONTEXTS, AppLibrary.adapter(SPANS, Spans.class, null));
    private final AppLibrary<Exporter> agentsMetrics = library(
            OF_AGENT + API, AppLibrary.adapter(METRICS, Exporter.class, OpenTelemetryIntegration::renameForAgent));
    private final AppLibrary<Exporter> appsMetrics = library(API, AppLibrary.adapter(METRICS, Exporter.class, null));

    public OpenTelemetryIntegration(AgentRegistry registry, Instrumentation instrumentation) {
        super("opentelemetry", registry, instrumentation);
    }

    @Override
    public void start() {
        super.start();
        registry.listeners().traceWith(this::currentSpan);
    }

    @Override
    public synchronized void stop() {
        registry.listeners().traceWith(null);
        super.stop();
    }

    @Override
    List<Exporter> exporters() {
        List<Exporter> ofAgent = agentsMetrics.started();
        return ofAgent.isEmpty() ? appsMetrics.started() : ofAgent;
    }

    @Override
    String whyNoMetrics() {
        return "neither its agent, GlobalOpenTelemetry nor a Spring bean has a meter provider with an exporter";
    }

    private static String renameForAgent(String internalName) {
        return internalName.startsWith("io/opentelemetry/") ? OF_AGENT.replace('.', '/') + internalName : internalName;
    }

    private @Nullable CallListener currentSpan() {
        Spans ofAgent = agentsSpans.nearestTo(null);
        Spans spans = ofAgent != null
                ? ofAgent
                : appsSpans.nearestTo(Thread.currentThread().getContextClassLoader());
        return spans == null ? null : spans.current();
    }
}
