package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.FallbackSpec;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.guard.Breaker;
import dev.retrofuse.agent.guard.ResultCache;
import dev.retrofuse.agent.guard.Rule;
import dev.retrofuse.agent.guard.Scheduler;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.FallbackCounts;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A rule under one config, with what it has inherited from its namesake in the last. It holds only names. */
final class LiveRule {
    final RuleSpec spec;
    final Rule rule;
    final RuleStatus status;
    final List<FallbackCounts> fallbackCounts;
    final FallbackClasspath classpath;
    final Scheduler scheduler;
    private final Map<String, Breaker> breakers = new HashMap<>();
    private final Map<String, Caches> caches = new HashMap<>();

    LiveRule(
            RuleSpec spec,
            @Nullable LiveRule previous,
            Breakers all,
            FallbackClasspath classpath,
            Scheduler scheduler) {
        this.spec = spec;
        this.classpath = classpath;
        this.scheduler = scheduler;
        rule = previous != null ? previous.rule : new Rule(new RuleStatus(spec.name));
        status = rule.status;
        if (previous != null && (!previous.spec.effective.equals(spec.effective) || previous.classpath != classpath)) {
            status.forgetLinkProblems();
        }
        for (String name : spec.breakerNames()) {
            breakers.put(name, all.get(name));
        }
        List<String> labels = new ArrayList<>();
        for (FallbackSpec entry : spec.fallbacks) {
            labels.add(entry.label());
            inheritCaches(entry.lastGood, previous);
        }
        inheritCaches(spec.idempotency, previous);
        boolean injecting = spec.inject != null && spec.mode == Mode.ENFORCE;
        status.configure(spec.mode.toString(), spec.breaker, injecting, labels);
        fallbackCounts = status.fallbacks();
        if (injecting) {
            Log.warn("rule " + spec.name + " is INJECTING FAULTS on purpose: " + spec.effective.get("inject"));
        }
    }

    Breaker breaker(String name) {
        return requireNonNull(breakers.get(name));
    }

    /** A Spring proxy and its bean have the same subject and signature, and so share a cache. */
    ResultCache cache(CacheSpec settings, Class<?> subject, WovenMethod method) {
        return requireNonNull(caches.get(cacheId(settings)))
                .get(subject)
                .computeIfAbsent(method.nameAndDescriptor, signature -> new ResultCache(scheduler))
                .boundedBy(settings.lifetime, settings.maxEntries);
    }

    private void inheritCaches(@Nullable CacheSpec settings, @Nullable LiveRule previous) {
        if (settings != null) {
            Caches kept = previous == null ? null : previous.caches.get(cacheId(settings));
            caches.put(cacheId(settings), kept != null ? kept : new Caches());
        }
    }

    private String cacheId(CacheSpec settings) {
        return Arrays.asList(settings.identity(), spec.methods, spec.key).toString();
    }

    /** Results are the app's objects, so they hang from the app's class and are collected with it. */
    private static final class Caches extends ClassValue<Map<String, ResultCache>> {
        @Override
        protected Map<String, ResultCache> computeValue(Class<?> subject) {
            return new ConcurrentHashMap<>();
        }
    }
}
