package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The woven methods, each with its id in the bridge's table and the rules that claim it. It holds no loader strongly. */
final class Sites {
    /** Never reset: code that is still running after a detach must not find another method behind its id. */
    private static final AtomicInteger NEXT_ID = new AtomicInteger();

    private final Weaver.Linker linker;
    private final Map<@Nullable ClassLoader, Map<String, Map<String, Entry>>> byLoader = new WeakHashMap<>();
    private final List<Entry> all = new ArrayList<>();
    private final Deque<Integer> freeIds = new ArrayDeque<>();
    private int nextPurgeAt = 64;

    Sites(Weaver.Linker linker) {
        this.linker = linker;
    }

    /** The id that this method has, or is now given. It keeps it for as long as its loader lives. */
    synchronized int idOf(@Nullable ClassLoader loader, WovenMethod method) {
        Map<String, Entry> ofClass = entries(loader, method.className);
        Entry entry = ofClass.get(method.nameAndDescriptor);
        if (entry == null) {
            purgeNowAndThen();
            entry = new Entry(freeIds.isEmpty() ? NEXT_ID.getAndIncrement() : freeIds.remove(), method);
            ofClass.put(method.nameAndDescriptor, entry);
            all.add(entry);
            Bridge.route(entry.id, null);
        }
        return entry.id;
    }

    synchronized boolean isWoven(@Nullable ClassLoader loader, String className) {
        for (Entry entry : existing(loader, className).values()) {
            if (!entry.claims.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Routes the class's matched methods to their rules, and its other methods to none. */
    synchronized void set(@Nullable ClassLoader loader, String className, Map<WovenMethod, List<Selector>> matches) {
        Map<String, List<Selector>> claims = new HashMap<>();
        for (Map.Entry<WovenMethod, List<Selector>> match : matches.entrySet()) {
            claims.put(match.getKey().nameAndDescriptor, match.getValue());
        }
        for (Map.Entry<String, Entry> site : existing(loader, className).entrySet()) {
            route(site.getValue(), claims.getOrDefault(site.getKey(), Collections.emptyList()));
        }
    }

    /** Binds every method afresh, to the rules as they are now. */
    synchronized void rebind() {
        for (Entry entry : all) {
            route(entry, entry.claims);
        }
    }

    synchronized void unbindAll() {
        for (Entry entry : all) {
            Bridge.route(entry.id, null);
        }
    }

    private void route(Entry entry, List<Selector> claims) {
        Set<String> rules = new HashSet<>();
        for (Selector claim : claims) {
            RuleStatus status = linker.status(claim.rule);
            if (status != null && !claim.off && !claim.cleansUp && rules.add(claim.rule)) {
                status.protects(entry.method);
            }
        }
        release(entry, rules);
        entry.claims = claims;
        Bridge.route(entry.id, claims.isEmpty() ? null : linker.bind(entry.method, claims));
    }

    private void release(Entry entry, Set<String> keptRules) {
        for (Selector claim : entry.claims) {
            RuleStatus status = linker.status(claim.rule);
            if (status != null && !keptRules.contains(claim.rule)) {
                status.releases(entry.method);
            }
        }
    }

    /** Frees the ids of undeployed apps. Doing it each time the list has doubled keeps the cost linear. */
    private void purgeNowAndThen() {
        if (all.size() >= nextPurgeAt) {
            List<Entry> live = new ArrayList<>();
            for (Entry entry : all) {
                if (entry.method.isLoaded()) {
                    live.add(entry);
                } else {
                    route(entry, Collections.emptyList());
                    freeIds.add(entry.id);
                }
            }
            all.clear();
            all.addAll(live);
            nextPurgeAt = Math.max(64, all.size() * 2);
        }
    }

    private Map<String, Entry> existing(@Nullable ClassLoader loader, String className) {
        return byLoader.getOrDefault(loader, Collections.emptyMap()).getOrDefault(className, Collections.emptyMap());
    }

    private Map<String, Entry> entries(@Nullable ClassLoader loader, String className) {
        byLoader.putIfAbsent(loader, new HashMap<>());
        Map<String, Map<String, Entry>> classes = requireNonNull(byLoader.get(loader));
        classes.putIfAbsent(className, new HashMap<>());
        return requireNonNull(classes.get(className));
    }

    private static final class Entry {
        final int id;
        final WovenMethod method;
        List<Selector> claims = Collections.emptyList();

        Entry(int id, WovenMethod method) {
            this.id = id;
            this.method = method;
        }
    }
}
