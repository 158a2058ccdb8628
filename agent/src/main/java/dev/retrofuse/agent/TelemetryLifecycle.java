package dev.retrofuse.agent;

import dev.retrofuse.agent.config.Telemetry;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.telemetry.AppLog;
import dev.retrofuse.agent.telemetry.FlightEvents;
import dev.retrofuse.agent.telemetry.Integration;
import dev.retrofuse.agent.telemetry.MicrometerIntegration;
import dev.retrofuse.agent.telemetry.OpenTelemetryIntegration;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Connects the agent to the app's own tools, as the settings and the config ask. */
final class TelemetryLifecycle {
    private final AgentRegistry registry;
    private final Instrumentation instrumentation;
    private final Map<Telemetry, Integration> running = new HashMap<>();
    private @Nullable AppLog appLog;

    TelemetryLifecycle(AgentRegistry registry, Instrumentation instrumentation) {
        this.registry = registry;
        this.instrumentation = instrumentation;
    }

    /** Starts what no config decides. */
    void start() {
        registry.listeners().add(new FlightEvents(registry));
        if (StartupSettings.logsToTheApp()) {
            appLog = new AppLog(instrumentation);
            appLog.start();
        }
    }

    void apply(Set<Telemetry> wanted) {
        for (Telemetry library : Telemetry.values()) {
            try {
                Integration unwanted = wanted.contains(library) ? null : running.remove(library);
                if (unwanted != null) {
                    unwanted.stop();
                } else if (wanted.contains(library) && !running.containsKey(library)) {
                    start(library);
                }
            } catch (RuntimeException | LinkageError fault) {
                Log.fault("changing the telemetry", fault);
            }
        }
    }

    void stop() {
        if (appLog != null) {
            appLog.stop();
        }
        apply(Collections.emptySet());
    }

    private void start(Telemetry library) {
        Integration integration = library == Telemetry.MICROMETER
                ? new MicrometerIntegration(registry, instrumentation)
                : new OpenTelemetryIntegration(registry, instrumentation);
        running.put(library, integration);
        integration.start();
    }
}
