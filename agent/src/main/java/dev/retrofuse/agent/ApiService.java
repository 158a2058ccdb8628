package dev.retrofuse.agent;

import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.internal.RemoteCircuit;
import dev.retrofuse.internal.Transition;
import java.retrofuse.Bridge;
import java.util.ArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The agent's end of {@code AgentConnection}: serves the registry to every copy of the API in the JVM. */
final class ApiService implements Function<@Nullable String, @Nullable Object>, AgentRegistry.Observer {
    private final AgentRegistry registry;

    private ApiService(AgentRegistry registry) {
        this.registry = registry;
    }

    static void publish(AgentRegistry registry) {
        ApiService service = new ApiService(registry);
        registry.addObserver(service);
        Bridge.publish(service);
    }

    static void withdraw() {
        Bridge.publish(null);
    }

    @Override
    public @Nullable Object apply(@Nullable String name) {
        if (name == null) {
            return registry.breakers().stream().map(RemoteCircuit::export).collect(Collectors.toList());
        }
        BreakerView breaker = registry.breaker(name);
        return breaker == null ? null : RemoteCircuit.export(breaker);
    }

    @Override
    public void onTransition(Transition transition) {
        for (Consumer<String[]> api : new ArrayList<>(Bridge.listeners())) {
            try {
                // A listener is the app's code, so its calls are protected like any others.
                Exemption.asApp(() -> api.accept(new String[] {
                    transition.breaker, transition.from.name(), transition.to.name(), transition.cause()
                }));
            } catch (RuntimeException | LinkageError thrownByApp) {
                Log.fault("calling one of the app's breaker listeners", thrownByApp);
            }
        }
    }
}
