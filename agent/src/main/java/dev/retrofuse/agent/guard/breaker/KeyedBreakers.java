package dev.retrofuse.agent.guard.breaker;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.StateMachine;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The breakers of one parent's keys, at most {@code max-keys} of them. Looking one up takes no lock.
 *
 * <p>A full table makes room for any new key by dropping a healthy breaker, preferably one that has not been used
 * lately. A breaker that has seen failures goes only for a key that has proved busier. Otherwise keys that take turns
 * would keep dropping each other's failures, and nothing would ever open. A key with no room uses the parent.
 */
final class KeyedBreakers {
    /** Bounds the work that one new key can cause. The next one carries on where this search stopped. */
    private static final int LONGEST_SEARCH = 64;

    private final Breaker parent;
    private final AgentRegistry registry;
    private final Map<String, Breaker> byKey = new ConcurrentHashMap<>();

    /** The keys in the order in which they are considered for eviction. */
    private final Deque<String> rotation = new ArrayDeque<>(0);

    /** The rotation, the newcomers, {@link #retired} and {@link #adding} are guarded by this object's monitor. */
    private @Nullable Newcomers newcomers;

    private boolean retired;

    /** A new breaker and its key, until both the registry and the table have it. A fault may come in between. */
    private Map.@Nullable Entry<String, Breaker> adding;

    /** How many times a new key has met the full table. It is the clock by which use is compared. */
    private volatile long misses;

    KeyedBreakers(Breaker parent, AgentRegistry registry) {
        this.parent = parent;
        this.registry = registry;
    }

    /** The parent itself, if the key is new and none can go. */
    Breaker get(String key, RuleStatus rule) {
        Breaker breaker = byKey.get(key);
        if (breaker == null) {
            // URLs that differ only in their login share a breaker, since the login is no part of its name.
            String shown = KeyLength.shown(key);
            breaker = byKey.get(shown);
            if (breaker == null) {
                return add(shown, rule);
            }
        }
        if (!breaker.recentlyUsed) {
            breaker.recentlyUsed = true;
        }
        if (breaker.lastUsed != misses) {
            breaker.lastUsed = misses;
        }
        return breaker;
    }

    /** Synchronized, so that a key which appears meanwhile cannot miss the command. */
    synchronized void commandAll(Consumer<StateMachine> command) {
        finishAdding();
        command.accept(parent.machine);
        byKey.values().forEach(breaker -> command.accept(breaker.machine));
    }

    synchronized void followParent() {
        finishAdding();
        byKey.forEach((key, breaker) -> breaker.follow(parent, key));
        // Healthy ones go first, but a lowered max-keys holds even if open ones have to go too.
        for (boolean any : new boolean[] {false, true}) {
            for (Iterator<String> keys = rotation.iterator(); keys.hasNext() && isOverfull(); ) {
                String key = keys.next();
                Breaker breaker = byKey.get(key);
                if (breaker != null && (any || isHealthy(breaker))) {
                    keys.remove();
                    drop(key);
                }
            }
        }
    }

    synchronized void retire() {
        retired = true;
        finishAdding();
        byKey.values().forEach(registry::remove);
    }

    private boolean isOverfull() {
        return byKey.size() > parent.config.maxKeys;
    }

    private synchronized Breaker add(String key, RuleStatus rule) {
        finishAdding();
        Breaker present = byKey.get(key);
        if (present != null) {
            return present;
        }
        int maxKeys = parent.config.maxKeys;
        if (retired || maxKeys == 0) {
            return parent;
        }
        if (byKey.size() >= maxKeys) {
            reportFull(rule, maxKeys);
            newcomers = newcomers == null ? new Newcomers() : newcomers;
            long miss = misses + 1;
            misses = miss;
            if (!evictOne(newcomers.busySince(key, miss))) {
                return parent;
            }
        }
        Breaker created = new Breaker(parent, key);
        created.lastUsed = misses;
        rotation.add(key);
        adding = new SimpleImmutableEntry<>(key, created);
        finishAdding();
        return created;
    }

    /** The table comes last, since a call that finds the breaker there does not come here. */
    private void finishAdding() {
        if (adding != null) {
            registry.add(adding.getValue());
            byKey.put(adding.getKey(), adding.getValue());
            adding = null;
        }
    }

    /** @param busySince a breaker that has not been used since then may go even if it has seen failures */
    private boolean evictOne(long busySince) {
        String usedLately = null;
        for (int left = Math.min(LONGEST_SEARCH, rotation.size()); left > 0; left--) {
            String key = rotation.remove();
            Breaker breaker = byKey.get(key);
            if (breaker == null) {
                // A fault came between the two halves of adding it.
                continue;
            }
            if ((isHealthy(breaker) && !breaker.recentlyUsed) || (isIdle(breaker) && breaker.lastUsed < busySince)) {
                drop(key);
                return true;
            }
            usedLately = isHealthy(breaker) ? key : usedLately;
            breaker.recentlyUsed = false;
            rotation.add(key);
        }
        if (usedLately != null) {
            rotation.removeLastOccurrence(usedLately);
            drop(usedLately);
        }
        return usedLately != null;
    }

    private void reportFull(RuleStatus rule, int maxKeys) {
        String warning = "key: breaker \"" + parent.name() + "\" has reached its max-keys of " + maxKeys
                + ", so new keys replace idle ones or share that breaker; raise max-keys, or use a key with fewer values";
        if (!rule.isWarning(warning)) {
            rule.warning(warning);
        }
    }

    private static boolean isIdle(Breaker breaker) {
        return !breaker.machine.isForced() && breaker.callsInFlight() == 0;
    }

    private static boolean isHealthy(Breaker breaker) {
        return isIdle(breaker) && breaker.machine.isClosed() && breaker.machine.consecutiveFailures() == 0;
    }

    private void drop(String key) {
        Breaker breaker = requireNonNull(byKey.remove(key));
        registry.remove(breaker);
        parent.history().traffic.skip(breaker.peek());
        parent.machine.absorb(breaker.machine);
    }
}
