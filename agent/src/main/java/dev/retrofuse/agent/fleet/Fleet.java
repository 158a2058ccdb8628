package dev.retrofuse.agent.fleet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.jvm.LastingLoop;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.FleetView;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Transition;
import dev.retrofuse.internal.Transition.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One member of a fleet: votes when its breakers open, and opens them when the others have voted. */
public final class Fleet implements FleetView, AgentRegistry.Observer {
    /**
     * The same across reloads, so that one JVM is never two voters. It is seeded from the clocks, not by a {@code
     * SecureRandom}, which would load the security providers before the app has chosen them.
     */
    public static final String THIS_JVM = Long.toHexString(new SplittableRandom().nextLong());

    private static final long HEARTBEAT_NANOS = SECONDS.toNanos(5);
    private static final long FIRST_RETRY_MILLIS = 500;
    private static final long LONGEST_RETRY_MILLIS = 5000;
    private static final Set<Trigger> OWN_FAILURES =
            EnumSet.of(Trigger.THRESHOLD, Trigger.RATE, Trigger.SLOW_CALL, Trigger.PROBE);

    private final String group;
    private final AgentRegistry registry;
    private final Clock clock = Clock.SYSTEM;
    private final PeerVotes peerVotes = new PeerVotes();
    private final OwnVotes ownVotes;
    private final Semaphore work = new Semaphore(0);
    private final ThreadFactory threads;
    private final Thread thread;
    private volatile Membership membership;
    private volatile boolean left;
    private @Nullable RedisSession latestSession;

    private Fleet(RedisAddress address, String group, int quorum, String voter, AgentRegistry registry) {
        this.group = group;
        this.membership = new Membership(address, quorum);
        this.registry = registry;
        this.ownVotes = new OwnVotes(voter);
        this.threads = registry.threads("retrofuse-fleet");
        this.thread = threads.newThread(new LastingLoop("staying in the fleet", this::stayConnected, () -> left));
    }

    /** Returns at once, and connects in the background for as long as that takes. */
    public static Fleet join(RedisAddress address, String group, int quorum, String voter, AgentRegistry registry) {
        Fleet fleet = new Fleet(address, group, quorum, voter, registry);
        registry.addObserver(fleet);
        registry.setFleet(fleet);
        fleet.thread.start();
        return fleet;
    }

    /** Connects anew. It still knows which votes it has acted on, and sends those of its own that are live. */
    public void rejoin(RedisAddress address, int quorum) {
        membership = new Membership(address, quorum);
        work.release();
        LockSupport.unpark(thread);
    }

    public void leave() {
        left = true;
        registry.setFleet(null);
        registry.removeObserver(this);
        thread.interrupt();
    }

    @Override
    public String group() {
        return group;
    }

    @Override
    public int quorum() {
        return membership.quorum;
    }

    @Override
    public boolean isConnected() {
        return membership.connected;
    }

    @Override
    public void openIfQuorum(BreakerView breaker) {
        int votes = peerVotes.takeQuorum(breaker.name(), quorum(), clock.nanos());
        if (votes > 0) {
            breaker.openForFleet(votes + (votes == 1 ? " other JVM has" : " other JVMs have") + " opened it");
        }
    }

    @Override
    public void onTransition(Transition transition) {
        BreakerView breaker = registry.breaker(transition.breaker);
        if (transition.to != CircuitState.OPEN || breaker == null) {
            return;
        }
        peerVotes.spend(transition.breaker);
        if (OWN_FAILURES.contains(transition.trigger) && !breaker.isObserved()) {
            Duration age = Duration.between(transition.time, Instant.now());
            Duration life = breaker.settings().resetTimeout.minus(age.isNegative() ? Duration.ZERO : age);
            ownVotes.cast(transition.breaker, clock.nanos() + life.toNanos());
            work.release();
        }
    }

    private void count(Vote vote, long expiresAt) {
        if (left || ownVotes.isOwn(vote)) {
            return;
        }
        peerVotes.add(vote, expiresAt);
        // A key that this JVM has not used has no breaker yet. Its votes wait for openIfQuorum().
        BreakerView breaker = registry.breaker(vote.breaker);
        if (breaker != null && (breaker.isForced() || breaker.read().state != CircuitState.CLOSED)) {
            // It is not closed, so its own next probe decides. This vote must not reopen it afterwards.
            peerVotes.spend(vote.breaker);
        } else if (breaker != null) {
            openIfQuorum(breaker);
        }
    }

    private void stayConnected() {
        long retryMillis = FIRST_RETRY_MILLIS;
        while (!left) {
            Membership current = membership;
            if (latestSession != null) {
                // Close it again, in case an OutOfMemoryError interrupted the first attempt.
                latestSession.close();
            }
            try (RedisSession session =
                    new RedisSession(current.address, group, current.quorum, clock, new SessionListener())) {
                latestSession = session;
                session.open(current.address, threads);
                serve(session, current);
            } catch (InterruptedException leaving) {
                return;
            } catch (Exception | LinkageError failure) {
                current.connected = false;
                if (isCurrent(current) && current.log.failed(failure)) {
                    retryMillis = FIRST_RETRY_MILLIS;
                }
            } finally {
                current.connected = false;
            }
            if (!isCurrent(current)) {
                retryMillis = FIRST_RETRY_MILLIS;
                continue;
            }
            forgetExpired();
            LockSupport.parkNanos(
                    MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(retryMillis / 2, retryMillis)));
            // An interrupt from the app would otherwise make every later park return at once.
            Thread.interrupted();
            retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
        }
    }

    private boolean isCurrent(Membership current) {
        return !left && membership == current;
    }

    private void serve(RedisSession session, Membership current) throws InterruptedException, TimeoutException {
        ownVotes.sendNew(session, clock);
        current.connected = true;
        current.log.connected(group);
        for (long nextHeartbeat = clock.nanos() + HEARTBEAT_NANOS; isCurrent(current); ) {
            if (work.tryAcquire(nextHeartbeat - clock.nanos(), NANOSECONDS)) {
                work.drainPermits();
                session.checkStillListening();
                ownVotes.sendNew(session, clock);
            }
            if (clock.nanos() - nextHeartbeat >= 0) {
                session.heartbeat();
                current.log.stable();
                forgetExpired();
                nextHeartbeat = clock.nanos() + HEARTBEAT_NANOS;
            }
        }
    }

    private void forgetExpired() {
        peerVotes.dropExpired(clock.nanos());
        ownVotes.dropExpired(clock.nanos());
    }

    /** The settings that a reload can change within one group, and the state of the connection that uses them. */
    private static final class Membership {
        final RedisAddress address;
        final int quorum;
        final ConnectionLog log;
        volatile boolean connected;

        Membership(RedisAddress address, int quorum) {
            this.address = address;
            this.quorum = quorum;
            this.log = new ConnectionLog(address);
        }
    }

    private final class SessionListener implements RedisSession.Listener {
        @Override
        public void onVote(Vote vote, long expiresAt) {
            count(vote, expiresAt);
        }

        @Override
        public void onBroken() {
            work.release();
        }
    }
}
