package dev.retrofuse.agent.fleet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Clock;
import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.resps.Tuple;

/**
 * One session with Redis: a connection that listens for votes, and one for commands. Any failure ends the session.
 *
 * <p>A vote expires by Redis's clock. This class turns that into a time on the JVM's monotonic clock, so neither a wrong
 * wall clock nor a message that was read late can prolong a vote.
 */
final class RedisSession implements AutoCloseable {
    /**
     * Stores and broadcasts a vote, unless it is stored already. Past twice the quorum in one second, more votes for
     * a breaker would change nothing, and broadcasting each to every member would grow with the square of the fleet.
     */
    private static final String CAST = String.join(
            "\n",
            "local record, ttl, channel, enough = ARGV[1], tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])",
            "local time = redis.call('TIME')",
            "local now = time[1] * 1000 + math.floor(time[2] / 1000)",
            "redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)",
            "if redis.call('ZSCORE', KEYS[1], record) then return end",
            "local lately = redis.call('INCR', KEYS[2])",
            "if lately == 1 then redis.call('PEXPIRE', KEYS[2], math.min(1000, math.ceil(ttl / 2))) end",
            "if lately > enough then return end",
            "local expiry = string.format('%.0f', now + ttl)",
            "redis.call('ZADD', KEYS[1], expiry, record)",
            "if redis.call('PTTL', KEYS[1]) < ttl then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end",
            "redis.call('PUBLISH', channel, expiry .. '|' .. record)");

    private static final Pattern MESSAGE = Pattern.compile("(\\d{1,15})\\|(.*)", Pattern.DOTALL);
    private static final int MAX_VOTES_READ = 10_000;
    private static final long LONGEST_VOTE_MILLIS = TimeUnit.DAYS.toMillis(3650);

    private final String prefix;
    private final String channel;
    private final int quorum;
    private final Clock clock;
    private final Listener listener;
    private final Subscriber subscriber = new Subscriber();
    private final List<Jedis> connections = new ArrayList<>();
    private final Semaphore replies = new Semaphore(0);

    /** Redis's time minus ours, in nanoseconds. */
    private volatile long clockOffset;

    private volatile @Nullable Throwable listeningFailure;

    RedisSession(RedisAddress address, String group, int quorum, Clock clock, Listener listener) {
        // In braces, the group keeps a script's keys together behind a sharding proxy.
        this.prefix = "retrofuse:1:{" + encode(group) + "}:";
        // Redis shares channels between its databases.
        this.channel = prefix + "db" + address.database;
        this.quorum = quorum;
        this.clock = clock;
        this.listener = listener;
    }

    /** Listens first and reads what is stored second, so that no vote falls between the two. */
    void open(RedisAddress address, ThreadFactory threads)
            throws GeneralSecurityException, InterruptedException, TimeoutException {
        connections.add(address.connect());
        long now = readRedisClock();
        Jedis listening = address.connect();
        connections.add(listening);
        threads.newThread(() -> listen(listening)).start();
        awaitReply();
        for (Tuple stored : commands()
                .zrangeByScoreWithScores(prefix + "votes", (double) now, Double.POSITIVE_INFINITY, 0, MAX_VOTES_READ)) {
            deliver(stored.getElement(), (long) stored.getScore());
        }
    }

    void send(Vote vote, long millis) {
        commands()
                .eval(
                        CAST,
                        Arrays.asList(prefix + "votes", prefix + "lately:" + encode(vote.breaker)),
                        Arrays.asList(vote.record(), String.valueOf(millis), channel, String.valueOf(2L * quorum)));
    }

    /** Tests both connections. One that has died silently delivers no votes, which looks like a healthy fleet. */
    void heartbeat() throws InterruptedException, TimeoutException {
        readRedisClock();
        subscriber.ping();
        awaitReply();
    }

    void checkStillListening() {
        Throwable failure = listeningFailure;
        if (failure != null) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        for (Jedis connection : connections) {
            try {
                connection.close();
            } catch (RuntimeException alreadyBroken) {
                Log.debug("fleet: closing a connection: "
                        + alreadyBroken.getClass().getName());
            }
        }
    }

    private Jedis commands() {
        return connections.get(0);
    }

    private long readRedisClock() {
        // Read before asking: a slow reply then shortens votes rather than prolonging them.
        long asked = clock.nanos();
        List<String> time = commands().time();
        long millis = Long.parseLong(time.get(0)) * 1000 + Long.parseLong(time.get(1)) / 1000;
        clockOffset = MILLISECONDS.toNanos(millis) - asked;
        return millis;
    }

    private void awaitReply() throws InterruptedException, TimeoutException {
        boolean replied = replies.tryAcquire(RedisAddress.TIMEOUT_MILLIS, MILLISECONDS);
        checkStillListening();
        if (!replied) {
            throw new TimeoutException("no reply on the listening connection");
        }
    }

    private void listen(Jedis connection) {
        try {
            connection.subscribe(subscriber, channel);
            listeningFailure = new IllegalStateException("the subscription ended");
        } catch (Throwable e) {
            listeningFailure = e;
        }
        replies.release();
        listener.onBroken();
    }

    private void deliver(String record, long expiryMillis) {
        Vote vote = Vote.parse(record);
        long now = clock.nanos();
        long millisLeft = expiryMillis - NANOSECONDS.toMillis(now + clockOffset);
        if (vote == null || millisLeft > LONGEST_VOTE_MILLIS) {
            Log.debug("fleet: skipped a record that is malformed or of an unknown version");
        } else if (millisLeft > 0) {
            listener.onVote(vote, now + MILLISECONDS.toNanos(millisLeft));
        }
    }

    private static String encode(String text) {
        try {
            return URLEncoder.encode(text, "UTF-8").replace("*", "%2A");
        } catch (UnsupportedEncodingException e) {
            throw new AssertionError(e);
        }
    }

    interface Listener {
        void onVote(Vote vote, long expiresAt);

        void onBroken();
    }

    private final class Subscriber extends JedisPubSub {
        @Override
        public void onSubscribe(String subscribed, int channels) {
            replies.release();
        }

        @Override
        public void onPong(@Nullable String message) {
            replies.release();
        }

        @Override
        public void onMessage(String from, String message) {
            Matcher parts = MESSAGE.matcher(message);
            if (parts.matches()) {
                deliver(parts.group(2), Long.parseLong(parts.group(1)));
            }
        }
    }
}
