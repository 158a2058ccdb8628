package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.status.Board;
import dev.retrofuse.internal.Credentials;
import dev.retrofuse.internal.StateMachine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The breakers of one parent's keys, at most {@code max-keys} of them. Looking one up takes no lock. A full table makes
 * room by dropping a breaker that is closed and has no call in flight, preferably one that has not been used lately.
 */
final class KeyedBreakers {
    /** Bounds the work that one new key can cause. The next one carries on where this search stopped. */
    private static final int LONGEST_SEARCH = 64;

    private final Breaker parent;
    private final Board board;
    private final Map<String, Breaker> byKey = new ConcurrentHashMap<>();

    /** The keys in the order in which they are considered for eviction. */
    private final Deque<String> rotation = new ArrayDeque<>(0);

    private final Lock lock = new ReentrantLock();
    private boolean retired;

    KeyedBreakers(Breaker parent, Board board) {
        this.parent = parent;
        this.board = board;
    }

    /** The parent itself, if the key is new and none can go. */
    Breaker get(String key) {
        Breaker breaker = byKey.get(key);
        if (breaker == null) {
            // A URL's login is no part of a breaker's name, so URLs that differ only in it share one.
            String shown = Credentials.hide(key);
            breaker = byKey.get(shown);
            if (breaker == null) {
                return locked(() -> add(shown));
            }
        }
        if (!breaker.recentlyUsed) {
            breaker.recentlyUsed = true;
        }
        return breaker;
    }

    /** Under the lock, so that a key which appears meanwhile cannot miss the command. */
    void commandAll(Consumer<StateMachine> command) {
        locked(() -> {
            command.accept(parent.machine);
            byKey.values().forEach(breaker -> command.accept(breaker.machine));
            return parent;
        });
    }

    void followParent() {
        locked(() -> {
            byKey.values().forEach(breaker -> breaker.follow(parent));
            // Closed ones go first, but a lowered max-keys holds even if open ones have to go too.
            List<String> keys = new ArrayList<>(rotation);
            List<String> open = new ArrayList<>();
            rotation.clear();
            for (String key : keys) {
                if (byKey.size() <= parent.maxKeys()) {
                    rotation.add(key);
                } else if (canGo(key)) {
                    drop(key);
                } else {
                    open.add(key);
                }
            }
            open.forEach(key -> {
                if (byKey.size() > parent.maxKeys()) {
                    drop(key);
                } else {
                    rotation.add(key);
                }
            });
            return parent;
        });
    }

    void retire() {
        locked(() -> {
            retired = true;
            byKey.values().forEach(board::remove);
            return parent;
        });
    }

    private Breaker add(String key) {
        Breaker present = byKey.get(key);
        if (present != null) {
            return present;
        }
        if (retired || (byKey.size() >= parent.maxKeys() && !evictOne())) {
            return parent;
        }
        Breaker created = new Breaker(parent, key);
        byKey.put(key, created);
        rotation.add(key);
        board.add(created);
        return created;
    }

    private boolean evictOne() {
        String usedLately = null;
        for (int left = Math.min(LONGEST_SEARCH, rotation.size()); left > 0; left--) {
            String key = rotation.remove();
            Breaker breaker = requireNonNull(byKey.get(key));
            if (canGo(key) && !breaker.recentlyUsed) {
                drop(key);
                return true;
            }
            usedLately = canGo(key) ? key : usedLately;
            breaker.recentlyUsed = false;
            rotation.add(key);
        }
        if (usedLately != null) {
            rotation.removeLastOccurrence(usedLately);
            drop(usedLately);
        }
        return usedLately != null;
    }

    private boolean canGo(String key) {
        Breaker breaker = requireNonNull(byKey.get(key));
        return breaker.machine.isClosed() && !breaker.machine.isForced() && breaker.gate.slots.inUse() == 0;
    }

    private void drop(String key) {
        Breaker breaker = requireNonNull(byKey.remove(key));
        board.remove(breaker);
        parent.machine.absorb(breaker.machine);
    }

    private Breaker locked(Supplier<Breaker> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
