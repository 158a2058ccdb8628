package dev.retrofuse.agent.fleet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.retrofuse.internal.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** This JVM's live votes. They wait here while Redis is away, and are sent again in case it has lost them. */
final class OwnVotes {
    /** One sequence for the JVM, so that a reload which leaves the fleet and comes back does not start again from 1. */
    private static final AtomicLong SERIAL = new AtomicLong();

    private final String voter;
    private final Map<String, Cast> byBreaker = new ConcurrentHashMap<>();

    OwnVotes(String voter) {
        this.voter = voter;
    }

    boolean isOwn(Vote vote) {
        return vote.voter.equals(voter);
    }

    void cast(String breaker, long expiresAt) {
        byBreaker.put(breaker, new Cast(new Vote(voter, SERIAL.incrementAndGet(), breaker), expiresAt));
    }

    /** Sends those that have not gone over this connection, each for only the time that it has left. */
    void sendNew(RedisSession session, Clock clock) {
        dropExpired(clock.nanos());
        for (Cast cast : byBreaker.values()) {
            if (cast.sentOver != session) {
                session.send(cast.vote, Math.max(1, NANOSECONDS.toMillis(cast.expiresAt - clock.nanos())));
                cast.sentOver = session;
            }
        }
    }

    void dropExpired(long now) {
        byBreaker.values().removeIf(cast -> cast.expiresAt - now <= 0);
    }

    private static final class Cast {
        final Vote vote;
        final long expiresAt;

        @Nullable
        RedisSession sentOver;

        Cast(Vote vote, long expiresAt) {
            this.vote = vote;
            this.expiresAt = expiresAt;
        }
    }
}
