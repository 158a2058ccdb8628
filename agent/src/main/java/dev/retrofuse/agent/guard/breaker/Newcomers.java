package dev.retrofuse.agent.guard.breaker;

/** Counts the calls of keys that have no breaker, in fixed space. A key's count is lost when another takes its cell. */
final class Newcomers {
    static final long NOT_BUSY = Long.MIN_VALUE;

    private static final int CELLS = 256;

    /** After this many calls, a new key may evict a breaker that has been unused since the first of them. */
    private static final int BUSY_CALLS = 8;

    /** Counting starts again, so that breakers which have gone quiet only lately come into reach too. */
    private static final int MAX_CALLS = 64;

    private final int[] hashes = new int[CELLS];
    private final int[] calls = new int[CELLS];
    private final long[] firstSeen = new long[CELLS];

    /** Counts a call. Returns when the key was first seen if it has been busy since, and else {@link #NOT_BUSY}. */
    long busySince(String key, long now) {
        int hash = key.hashCode();
        int cell = (hash ^ hash >>> 16) & (CELLS - 1);
        if (hashes[cell] != hash || calls[cell] % MAX_CALLS == 0) {
            hashes[cell] = hash;
            calls[cell] = 0;
            firstSeen[cell] = now;
        }
        return ++calls[cell] >= BUSY_CALLS ? firstSeen[cell] : NOT_BUSY;
    }
}
