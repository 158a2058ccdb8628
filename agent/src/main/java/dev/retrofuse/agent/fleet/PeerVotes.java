package dev.retrofuse.agent.fleet;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * The other JVMs' live votes: for each breaker, each voter's latest. A vote is <i>spent</i> once this JVM has acted on
 * it, or its breaker was open anyway and will probe by itself. Spent votes are kept until they expire, so that reading
 * them again after a reconnection does not revive them.
 */
final class PeerVotes {
    /** Anybody may have written to Redis, so what is read from it must not be able to fill the heap. */
    private static final int MAX_VOTES = 50_000;

    private final Map<String, Map<String, Counted>> byBreaker = new HashMap<>();
    private int size;

    /** Times are readings of this JVM's monotonic clock. */
    synchronized void add(Vote vote, long expiresAt) {
        Counted previous =
                byBreaker.getOrDefault(vote.breaker, Collections.emptyMap()).get(vote.voter);
        if (previous == null ? size < MAX_VOTES : previous.serial < vote.serial) {
            byBreaker
                    .computeIfAbsent(vote.breaker, name -> new HashMap<>())
                    .put(vote.voter, new Counted(vote.serial, expiresAt));
            size += previous == null ? 1 : 0;
        }
    }

    /** If there is a quorum of live votes that are not spent, spends them and returns how many; else 0. */
    synchronized int takeQuorum(String breaker, int quorum, long now) {
        int live = 0;
        for (Counted vote :
                byBreaker.getOrDefault(breaker, Collections.emptyMap()).values()) {
            live += !vote.spent && vote.expiresAt - now > 0 ? 1 : 0;
        }
        if (live < quorum) {
            return 0;
        }
        spend(breaker);
        return live;
    }

    synchronized void spend(String breaker) {
        byBreaker.getOrDefault(breaker, Collections.emptyMap()).values().forEach(vote -> vote.spent = true);
    }

    synchronized void dropExpired(long now) {
        byBreaker.values().forEach(votes -> votes.values().removeIf(vote -> vote.expiresAt - now <= 0));
        byBreaker.values().removeIf(Map::isEmpty);
        size = byBreaker.values().stream().mapToInt(Map::size).sum();
    }

    private static final class Counted {
        final long serial;
        final long expiresAt;
        boolean spent;

        Counted(long serial, long expiresAt) {
            this.serial = serial;
            this.expiresAt = expiresAt;
        }
    }
}
