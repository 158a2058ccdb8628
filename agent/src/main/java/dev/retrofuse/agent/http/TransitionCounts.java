package dev.retrofuse.agent.http;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.internal.Transition;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How often each breaker entered each state, which shows an outage that began and ended between two scrapes. */
final class TransitionCounts implements AgentRegistry.Observer {
    private final AgentRegistry registry;
    private final Map<String, Map<CircuitState, Long>> byBreaker = new ConcurrentHashMap<>();

    TransitionCounts(AgentRegistry registry) {
        this.registry = registry;
    }

    long into(CircuitState state, String breaker) {
        Map<CircuitState, Long> counts = byBreaker.get(breaker);
        return counts == null ? 0 : counts.getOrDefault(state, 0L);
    }

    @Override
    public void onTransition(Transition transition) {
        byBreaker
                .computeIfAbsent(transition.breaker, name -> new ConcurrentHashMap<>())
                .merge(transition.to, 1L, Long::sum);
    }

    @Override
    public void onMembersChanged() {
        byBreaker.keySet().removeIf(name -> registry.breaker(name) == null);
    }
}
