package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.jvm.Stacks;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.agent.status.CallListener;
import dev.retrofuse.internal.Transition;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Writes to the flight recorder. Starting that takes a third of a second, so it waits until somebody else has. */
public final class FlightEvents implements CallListener {
    private final AgentRegistry registry;

    /** {@code FlightRecorder.isInitialized}. A race only looks it up twice. */
    private volatile @Nullable Method hasStarted;

    /** On an early Java 8, a runtime without {@code jdk.jfr}, or after a fault. */
    private volatile boolean unavailable;

    private volatile @Nullable Types types;

    public FlightEvents(AgentRegistry registry) {
        this.registry = registry;
    }

    @Override
    public boolean isListening() {
        try {
            Method known = hasStarted;
            if (known == null && !unavailable) {
                known = Class.forName("jdk.jfr.FlightRecorder").getMethod("isInitialized");
                hasStarted = known;
            }
            return known != null && !unavailable && (Boolean) known.invoke(null);
        } catch (ReflectiveOperationException absentOrNoStack) {
            unavailable = absentOrNoStack instanceof ClassNotFoundException;
            return false;
        }
    }

    @Override
    public void onEvent(CallEvent event) {
        if (event.kind == CallEvent.Kind.REJECTED) {
            types().rejection.commit(event.rule, event.breaker, event.detail.toString());
        } else if (event.kind == CallEvent.Kind.FELL_BACK) {
            types().fallback.commit(event.rule, event.breaker, event.detail.toString());
        }
    }

    @Override
    public void onTransition(Transition transition) {
        BreakerView breaker = registry.breaker(transition.breaker);
        String mode = breaker != null && breaker.isObserved() ? "observe" : "enforce";
        types().transition
                .commit(transition.breaker, transition.from.name(), transition.to.name(), transition.cause(), mode);
    }

    private Types types() {
        Types known = types;
        return known != null ? known : register();
    }

    private synchronized Types register() {
        Types known = types;
        if (known == null) {
            Stacks.requireRoom();
            // Each try that fails leaves classes behind, so there is only one.
            try {
                known = new Types();
            } finally {
                unavailable = known == null;
            }
            types = known;
        }
        return known;
    }

    private static final class Types {
        final FlightEventType transition = new FlightEventType("Transition", "breaker", "from", "to", "cause", "mode");
        final FlightEventType rejection = new FlightEventType("Rejection", "rule", "breaker", "reason");
        final FlightEventType fallback = new FlightEventType("Fallback", "rule", "breaker", "fallback");
    }
}
