package dev.retrofuse;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.internal.AgentConnection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The breakers that the agent runs in this JVM.
 *
 * <pre>{@code
 * boolean degraded = BreakerRegistry.global().all().stream()
 *         .anyMatch(breaker -> breaker.state() != CircuitState.CLOSED);
 * }</pre>
 *
 * <p>Without an agent the registry is empty, so the same code runs in tests and in production. It does not matter
 * which class loader holds this jar: a copy inside a WAR sees the same breakers. Breakers built by hand are never in
 * the registry.
 */
public final class BreakerRegistry {
    private static final BreakerRegistry GLOBAL = new BreakerRegistry();

    private final AgentConnection agent = new AgentConnection();

    private BreakerRegistry() {}

    public static BreakerRegistry global() {
        return GLOBAL;
    }

    /** False without an agent, after it was detached, and when {@code retrofuse.on-error} let the app start unprotected. */
    public boolean isAgentRunning() {
        return agent.isRunning();
    }

    /**
     * Finds a declared breaker ({@code pricing}), a rule's own ({@code PriceClient.fetch}), a fallback's ({@code
     * prices.fallback-1}) or one key's ({@code pricing[eu.example.com]}). Keys come and go, so look those up each time.
     */
    public Optional<CircuitBreaker> find(String name) {
        return agent.find(name).map(CircuitBreaker::new);
    }

    /** Every breaker at this moment, keyed ones included, sorted by name. */
    public List<CircuitBreaker> all() {
        return agent.all().stream().map(CircuitBreaker::new).collect(Collectors.toList());
    }

    /**
     * Calls the listener after each transition of any breaker, present or future. Listeners run in order on one of the
     * agent's threads, so they delay no call, but a slow one delays the other listeners.
     */
    public void addListener(BreakerListener listener) {
        agent.addListener(requireNonNull(listener, "listener"));
    }

    public void removeListener(BreakerListener listener) {
        agent.removeListener(listener);
    }
}
