package dev.retrofuse.agent.guard.cache;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.internal.Clock;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Results by key, bounded in number and age. All entries live equally long, so the oldest is always the next to go,
 * for either reason: a result is never dropped while an older one is kept, which is what a retried request relies on.
 */
public final class ResultCache {
    /** The idempotent calls that are running, which like the results must outlast a reload. */
    final ConcurrentMap<EntryKey, Flight> flights = new ConcurrentHashMap<>();

    private final Clock clock;

    // Guarded by this cache's monitor.
    private Map<EntryKey, Entry> oldestFirst = new LinkedHashMap<>();
    private long lifetimeNanos;
    private int maxEntries;
    private boolean closed;

    public ResultCache(Clock clock) {
        this.clock = clock;
    }

    public synchronized ResultCache boundedBy(Duration lifetime, int entries) {
        lifetimeNanos = lifetime.toNanos();
        maxEntries = entries;
        return this;
    }

    /** For a cache whose rule has gone. Calls that are still running put nothing in it. */
    public synchronized void close() {
        closed = true;
        oldestFirst = new LinkedHashMap<>();
    }

    synchronized @Nullable Outcome get(EntryKey key) {
        dropOldest(clock.nanos());
        Entry entry = oldestFirst.get(key);
        return entry == null ? null : entry.result;
    }

    /** Keeps the outcome's value if it is fit for that and the key has stayed as it was, and says whether it did. */
    boolean offer(Call call, EntryKey key, Outcome outcome) {
        if (!outcome.canBeCached() || !call.allowsCaches() || !key.isIntact(call)) {
            return false;
        }
        key.forgetOriginals();
        Entry entry = new Entry(Outcome.of(Outcome.Kind.SUCCESS, outcome.value()), clock.nanos());
        synchronized (this) {
            oldestFirst.remove(key);
            oldestFirst.put(key, entry);
            dropOldest(entry.storedAt);
        }
        return true;
    }

    /** Notes a key that has no result yet. False if it is known already. */
    synchronized boolean reserve(EntryKey key) {
        dropOldest(clock.nanos());
        return oldestFirst.putIfAbsent(key, new Entry(null, clock.nanos())) == null;
    }

    private void dropOldest(long now) {
        Iterator<Entry> entries = oldestFirst.values().iterator();
        while (entries.hasNext()
                && (now - entries.next().storedAt >= lifetimeNanos || oldestFirst.size() > maxEntries || closed)) {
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
