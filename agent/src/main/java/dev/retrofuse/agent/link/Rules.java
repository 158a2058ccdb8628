package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.dispatch.Binding;
import dev.retrofuse.agent.link.reflect.FallbackClasspath;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Causes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The running rules and breakers. A reload replaces them, and one whose name is unchanged keeps its state. */
public final class Rules {
    private final AgentRegistry registry;
    private final Scheduler scheduler;
    private final Breakers breakers;
    private volatile Map<String, LiveRule> byName = Collections.emptyMap();

    public Rules(AgentRegistry registry, Scheduler scheduler) {
        this.registry = registry;
        this.scheduler = scheduler;
        this.breakers = new Breakers(registry, scheduler);
    }

    public void apply(Config config) {
        breakers.apply(config);
        FallbackClasspath classpath = FallbackClasspath.of(config.fallbackClasspath);
        Map<String, LiveRule> next = new LinkedHashMap<>();
        List<RuleStatus> statuses = new ArrayList<>();
        for (RuleSpec spec : config.rules) {
            LiveRule rule =
                    new LiveRule(spec, byName.get(spec.name), breakers, classpath, scheduler, registry.listeners());
            next.put(spec.name, rule);
            statuses.add(rule.status);
        }
        byName.forEach((name, old) -> old.retire(next.get(name)));
        byName = next;
        registry.setRules(statuses);
    }

    /** Empties the rules' caches when the agent is detached. */
    public void stop() {
        byName.values().forEach(rule -> rule.retire(null));
    }

    public @Nullable RuleStatus status(String rule) {
        LiveRule live = byName.get(rule);
        return live == null ? null : live.status;
    }

    /** Makes the binding that a woven method calls. It loads no app class, so the transformer may call it. */
    public Binding bind(WovenMethod method, List<Selector> claims) {
        return new Binding(method, new Claims(method, claims, byName));
    }

    /** Links the method as its first call would, to find its rule's problems, and runs none of the app's code. */
    public void check(WovenMethod method, Selector claim, Class<?> subject) {
        LiveRule rule = requireNonNull(byName.get(claim.rule));
        try {
            new Planner(rule, method, subject, false).plan();
        } catch (LinkException e) {
            rule.status.problem(String.valueOf(e.getMessage()));
        } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException e) {
            rule.status.problem(method + " cannot be checked: " + Causes.describe(e));
        }
    }
}
