package dev.retrofuse.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.fleet.Fleet;
import dev.retrofuse.agent.fleet.RedisAddress;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.internal.DaemonThreads;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.Transition.Trigger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import redis.clients.jedis.Jedis;

/** 200 members in this one JVM, each with the agent's own breakers and fleet code and its own connections to Redis. */
public final class FleetSimulation {
    private static final int MEMBERS = 200;
    private static final int QUORUM = 2;
    private static final int OUTAGES = 50;
    private static final int CALLS_PER_SECOND_EACH = 10;
    private static final Failure DOWN = Failure.of("prices", "down");

    private final Scheduler scheduler = Scheduler.ofThisJvm(DaemonThreads::new);
    private final List<AgentRegistry> registries = new ArrayList<>();
    private final Map<String, List<Long>> openedByFleet = new ConcurrentHashMap<>();

    private FleetSimulation() {
        for (int i = 0; i < MEMBERS; i++) {
            AgentRegistry registry = new AgentRegistry("", Path.of(""), () -> {}, DaemonThreads::new);
            registry.addObserver(transition -> {
                if (transition.trigger == Trigger.FLEET) {
                    openings(transition.breaker).add(System.nanoTime());
                }
            });
            registries.add(registry);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Log.setLevel(Log.Level.ERROR);
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process redis = new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            new FleetSimulation().run(port);
        } finally {
            redis.destroy();
        }
    }

    private void run(int port) throws InterruptedException {
        System.out.println("calls that reach the dead dependency, each member alone: " + callsUntilAllAreOpen("alone"));
        List<Fleet> fleet = new ArrayList<>();
        for (AgentRegistry registry : registries) {
            fleet.add(Fleet.join(
                    new RedisAddress("127.0.0.1", port, 0, false),
                    "simulation",
                    QUORUM,
                    "member" + fleet.size(),
                    registry));
        }
        waitUntil(() -> fleet.stream().allMatch(Fleet::isConnected));
        try (Jedis redis = new Jedis("127.0.0.1", port)) {
            long before = commands(redis);
            Thread.sleep(15_000);
            System.out.println(
                    "Redis commands a second when healthy: " + Math.round((commands(redis) - before - 1) / 15.0));
        }
        List<Double> first = new ArrayList<>();
        List<Double> last = new ArrayList<>();
        for (int outage = 0; outage < OUTAGES; outage++) {
            List<Double> delays = millisFromQuorumToOpen("outage" + outage);
            first.add(Collections.min(delays));
            last.add(Collections.max(delays));
        }
        System.out.printf(
                Locale.ROOT,
                "ms from the deciding failure to open, %d outages: first member median %.1f; last member median %.1f, worst %.1f%n",
                OUTAGES,
                Processes.median(first),
                Processes.median(last),
                Collections.max(last));
        System.out.println("calls that reach the dead dependency, in the fleet: " + callsUntilAllAreOpen("together"));
    }

    private List<Double> millisFromQuorumToOpen(String name) throws InterruptedException {
        List<Breaker> breakers = newBreakers(name);
        long deciding = 0;
        for (Breaker voter : breakers.subList(0, QUORUM)) {
            Thread.sleep(50);
            do {
                deciding = System.nanoTime();
                call(voter);
            } while (voter.read().state == CircuitState.CLOSED);
        }
        waitUntil(() -> openings(name).size() == MEMBERS - QUORUM);
        long start = deciding;
        return openings(name).stream().map(opened -> (opened - start) / 1e6).toList();
    }

    /** Calls arrive at random members, at the fleet's whole rate, and fail at once. */
    private int callsUntilAllAreOpen(String name) {
        List<Breaker> breakers = newBreakers(name);
        Random random = new Random(1);
        int reached = 0;
        for (long due = System.nanoTime();
                breakers.stream().anyMatch(each -> each.read().state == CircuitState.CLOSED); ) {
            due += SECONDS.toNanos(1) / ((long) MEMBERS * CALLS_PER_SECOND_EACH);
            LockSupport.parkNanos(due - System.nanoTime());
            reached += call(breakers.get(random.nextInt(MEMBERS))) ? 1 : 0;
        }
        return reached;
    }

    private static boolean call(Breaker breaker) {
        Permit permit = breaker.admit();
        if (permit != null) {
            permit.failed(DOWN);
        }
        return permit != null;
    }

    private List<Breaker> newBreakers(String name) {
        List<Breaker> breakers = new ArrayList<>();
        for (AgentRegistry registry : registries) {
            Breaker breaker = new Breaker(
                    name, new BreakerConfig(new Settings(new Settings.Draft()), Map.of()), scheduler, registry);
            registry.add(breaker);
            breakers.add(breaker);
        }
        return breakers;
    }

    private List<Long> openings(String breaker) {
        return openedByFleet.computeIfAbsent(breaker, first -> Collections.synchronizedList(new ArrayList<>()));
    }

    private static long commands(Jedis redis) {
        return Long.parseLong(redis.info("stats").replaceAll("(?s).*total_commands_processed:(\\d+).*", "$1"));
    }

    private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            if (tries == 6000) {
                throw new IllegalStateException("gave up after a minute");
            }
            Thread.sleep(10);
        }
    }
}
