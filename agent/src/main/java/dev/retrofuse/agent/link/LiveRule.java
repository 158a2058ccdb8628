package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.FallbackSpec;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.link.reflect.FallbackClasspath;
import dev.retrofuse.agent.status.CallListeners;
import dev.retrofuse.agent.status.FallbackCounts;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule of the current config, with the state that it took over from the rule of the same name before the reload. It
 * holds no class of the app, so it cannot keep a class loader alive.
 */
final class LiveRule {
    final RuleSpec spec;
    final RuleStatus status;
    final List<FallbackCounts> fallbackCounts;
    final FallbackClasspath classpath;
    final Scheduler scheduler;
    final CallListeners listeners;

    /** What its policies remember across its methods and across reloads. */
    private final Map<String, Object> lasting;

    private final Map<String, Breaker> breakers = new HashMap<>();
    private final Map<String, Caches> caches = new HashMap<>();

    LiveRule(
            RuleSpec spec,
            @Nullable LiveRule previous,
            Breakers all,
            FallbackClasspath classpath,
            Scheduler scheduler,
            CallListeners listeners) {
        this.spec = spec;
        this.classpath = classpath;
        this.scheduler = scheduler;
        this.listeners = listeners;
        status = previous != null ? previous.status : new RuleStatus(spec.name);
        lasting = previous != null ? previous.lasting : new ConcurrentHashMap<>();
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
        status.setOptional(spec.optional);
        fallbackCounts = status.fallbacks();
        for (FallbackSpec entry : spec.fallbacks) {
            fallbackCounts.get(entry.position - 1).breaker = entry.method == null ? null : entry.breaker;
        }
        if (injecting) {
            Log.warn("rule " + spec.name + " is INJECTING FAULTS on purpose: " + spec.effective.get("inject"));
        }
    }

    Breaker breaker(String name) {
        return requireNonNull(breakers.get(name));
    }

    /** @param create makes something that holds nothing of the app */
    @SuppressWarnings("unchecked") // Each name is used for one type.
    <T> T lasting(String name, Supplier<T> create) {
        return (T) lasting.computeIfAbsent(name, first -> create.get());
    }

    /** Empties the caches that its successor, if it has one, has not taken over. */
    void retire(@Nullable LiveRule successor) {
        caches.forEach((id, own) -> {
            if (successor == null || !successor.caches.containsKey(id)) {
                own.close();
            }
        });
    }

    /** A Spring proxy and its bean have the same subject and signature, and so share a cache. */
    ResultCache cache(CacheSpec settings, Class<?> subject, WovenMethod method) {
        Caches all = requireNonNull(caches.get(cacheId(settings)));
        return all.get(subject)
                .computeIfAbsent(method.nameAndDescriptor, signature -> all.add(new ResultCache(scheduler)))
                .boundedBy(settings.lifetime, settings.maxEntries);
    }

    private void inheritCaches(@Nullable CacheSpec settings, @Nullable LiveRule previous) {
        if (settings != null) {
            Caches kept = previous == null ? null : previous.caches.get(cacheId(settings));
            caches.put(cacheId(settings), kept != null ? kept : new Caches());
        }
    }

    private String cacheId(CacheSpec settings) {
        // Two last-good entries may have one key and different limits, so each needs a cache of its own.
        int amongSameKey = spec.fallbacks.stream()
                .map(entry -> entry.lastGood)
                .filter(other -> other != null && other.identity().equals(settings.identity()))
                .collect(Collectors.toList())
                .indexOf(settings);
        return Arrays.asList(settings.identity(), amongSameKey, spec.methods, spec.annotation, spec.key)
                .toString();
    }

    /** Cached results are the app's objects, so they are stored on the app's class and are collected with it. */
    private static final class Caches extends ClassValue<Map<String, ResultCache>> {
        /** The JVM drops a class value that is no longer used only now and then, so each cache is emptied by hand. */
        private final Set<ResultCache> made = Collections.newSetFromMap(new WeakHashMap<>());

        synchronized ResultCache add(ResultCache cache) {
            made.add(cache);
            return cache;
        }

        synchronized void close() {
            made.forEach(ResultCache::close);
        }

        @Override
        protected Map<String, ResultCache> computeValue(Class<?> subject) {
            return new ConcurrentHashMap<>();
        }
    }
}
