package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Clock;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Results by key, bounded in number and age. All entries live equally long, so the oldest is always the next to go,
 * for either reason: a result is never dropped while an older one is kept, which is what a retried request relies on.
 */
public final class ResultCache {
    /** The idempotent calls that are running, which like the results must outlast a reload. */
    final ConcurrentMap<EntryKey, Idempotency.Flight> flights = new ConcurrentHashMap<>();

    private final Clock clock;
    private final Map<EntryKey, Entry> oldestFirst = new LinkedHashMap<>();

    /** Not a monitor: the keys' {@code equals} is the app's code, and might park a virtual thread. */
    private final Lock lock = new ReentrantLock();

    private volatile long lifetimeNanos;
    private volatile int maxEntries;

    public ResultCache(Scheduler scheduler) {
        this.clock = scheduler.clock;
    }

    public ResultCache boundedBy(Duration lifetime, int entries) {
        lifetimeNanos = lifetime.toNanos();
        maxEntries = entries;
        return this;
    }

    @Nullable
    Outcome get(EntryKey key) {
        lock.lock();
        try {
            dropOldest();
            Entry entry = oldestFirst.get(key);
            return entry == null ? null : entry.result;
        } finally {
            lock.unlock();
        }
    }

    void put(EntryKey key, @Nullable Object value) {
        key.forgetOriginals();
        lock.lock();
        try {
            oldestFirst.remove(key);
            oldestFirst.put(key, new Entry(Outcome.standIn(Outcome.Kind.SUCCESS, value), clock.nanos()));
            dropOldest();
        } finally {
            lock.unlock();
        }
    }

    /** Notes a key that has no result yet. False if it is known already. */
    boolean reserve(EntryKey key) {
        lock.lock();
        try {
            dropOldest();
            return oldestFirst.putIfAbsent(key, new Entry(null, clock.nanos())) == null;
        } finally {
            lock.unlock();
        }
    }

    private void dropOldest() {
        long now = clock.nanos();
        Iterator<Entry> entries = oldestFirst.values().iterator();
        while (entries.hasNext()
                && (now - entries.next().storedAt >= lifetimeNanos || oldestFirst.size() > maxEntries)) {
            entries.remove();
        }
    }

    private static final class Entry {
        final @Nullable Outcome result;
        final long storedAt;

        Entry(@Nullable Outcome result, long storedAt) {
            this.result = result;
            this.storedAt = storedAt;
        }
    }
}
