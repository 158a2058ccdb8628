package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.BreakerSpec;
import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.internal.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The config's breakers by name. */
final class Breakers {
    /** Auto probes on its own schedule, so for it the reset timeout is only how long its vote in a fleet lasts. */
    private static final Duration AUTO_RESET_TIMEOUT = Duration.ofSeconds(5);

    private final AgentRegistry registry;
    private final Scheduler scheduler;
    private Map<String, Breaker> byName = Collections.emptyMap();
    private Map<String, String> identities = Collections.emptyMap();

    Breakers(AgentRegistry registry, Scheduler scheduler) {
        this.registry = registry;
        this.scheduler = scheduler;
    }

    Breaker get(String name) {
        return requireNonNull(byName.get(name));
    }

    void apply(Config config) {
        Map<String, String> nextIdentities = new HashMap<>();
        for (BreakerSpec spec : config.breakers) {
            nextIdentities.put(spec.name, spec.identity);
        }
        Map<String, Breaker> next = new HashMap<>();
        for (Map.Entry<String, Breaker> old : byName.entrySet()) {
            if (Objects.equals(identities.get(old.getKey()), nextIdentities.get(old.getKey()))) {
                next.put(old.getKey(), old.getValue());
            } else {
                old.getValue().retire();
            }
        }
        Set<String> keyed = new HashSet<>();
        Set<String> observed = new HashSet<>();
        Map<String, Set<String>> primaries = primariesOfFallbacks(config);
        for (RuleSpec rule : config.rules) {
            if (!rule.key.isEmpty()) {
                keyed.addAll(rule.breakerNames());
            }
            if (rule.mode == Mode.OBSERVE) {
                observed.addAll(rule.breakerNames());
            }
        }
        for (BreakerSpec spec : config.breakers) {
            BreakerConfig tuning = tuning(
                    spec, observed.contains(spec.name), primaries.getOrDefault(spec.name, Collections.emptySet()));
            tuning.maxKeys = keyed.contains(spec.name) ? spec.maxKeys : 0;
            Breaker kept = next.get(spec.name);
            if (kept != null) {
                kept.reconfigure(tuning);
            } else {
                Breaker created = new Breaker(spec.name, tuning, scheduler, registry);
                next.put(spec.name, created);
                registry.add(created);
            }
        }
        byName = next;
        identities = nextIdentities;
    }

    /** For each breaker that only fallbacks use, the breakers of their rules. */
    private static Map<String, Set<String>> primariesOfFallbacks(Config config) {
        Map<String, Set<String>> primaries = new HashMap<>();
        for (RuleSpec rule : config.rules) {
            for (String name : rule.breakerNames()) {
                primaries.putIfAbsent(name, new HashSet<>());
                requireNonNull(primaries.get(name)).add(rule.breaker);
            }
        }
        for (RuleSpec rule : config.rules) {
            primaries.remove(rule.breaker);
        }
        return primaries;
    }

    private static BreakerConfig tuning(BreakerSpec spec, boolean observed, Set<String> primaries) {
        Settings.Draft draft = new Settings.Draft();
        draft.auto = spec.auto;
        draft.threshold = spec.auto ? null : spec.threshold;
        draft.resetTimeout = spec.auto ? AUTO_RESET_TIMEOUT : spec.resetTimeout;
        draft.maxResetTimeout = spec.maxResetTimeout;
        draft.successThreshold = spec.successThreshold;
        draft.probeTimeout = spec.probeTimeout;
        draft.failureRate = spec.failureRate;
        draft.windowCalls = spec.window.calls;
        draft.windowTime = spec.window.time;
        draft.minimumCalls = spec.minimumCalls;
        draft.slowCall = spec.slowCall;
        BreakerConfig tuning = new BreakerConfig(new Settings(draft), spec.effective);
        if (spec.maxConcurrent != null) {
            tuning.maxConcurrent = spec.maxConcurrent;
        }
        if (spec.rateLimit != null) {
            tuning.rateCalls = spec.rateLimit.calls;
            tuning.ratePeriodNanos = spec.rateLimit.period.toNanos();
        }
        tuning.maxWaitNanos = spec.maxWait.toNanos();
        tuning.observed = observed;
        tuning.primaries = primaries;
        spec.keys.forEach((pattern, ofKey) -> tuning.ofKeys.put(pattern::matches, tuning(ofKey, observed, primaries)));
        return tuning;
    }
}
