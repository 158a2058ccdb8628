package dev.retrofuse.soak;

import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CircuitState;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** What must hold whenever the callers have stopped. */
final class Audit {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Audit() {}

    /** Abandoned bodies and cancelled futures may still be ending, so the books get time to balance. */
    static void everyCallIsCountedOnce() throws InterruptedException {
        for (Route route : Route.values()) {
            eventually(() -> route.running.get() == 0 && balances(route), () -> "out of balance: " + books(route));
        }
    }

    /** A lost probe would keep a breaker half open for an hour. */
    static void everyBreakerCanClose() throws InterruptedException {
        for (Route route : Route.values()) {
            eventually(
                    () -> {
                        Client.call(route, new Job(route.hasKeys() ? null : "k0", () -> "done"))
                                .exceptionally(Throwable::toString)
                                .join();
                        return route.breaker().state() == CircuitState.CLOSED;
                    },
                    () -> route + " does not close");
        }
    }

    /** Asks JMX, which has each key's breaker too. */
    static void autoHasNoCallRunning() throws InterruptedException {
        eventually(() -> runningOnAuto() == 0, () -> "auto counts " + runningOnAuto() + " running calls");
    }

    static void everySocketIsClosed() throws InterruptedException, IOException {
        Loopback.closeIdle();
        eventually(() -> Loopback.connections() == 0, () -> Loopback.connections() + " sockets are still open");
        Loopback.forgetAborted();
    }

    /** Of more calls than it has slots, exactly that many get in. Their timeouts must be out of the way. */
    static void everySlotIsBack(Route route) throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        long runs = route.runs.sum();
        long rejected = route.counted(BreakerSnapshot::rejectedCalls);
        Job waits = new Job("k0", () -> gate.tryAcquire(1, TimeUnit.HOURS));
        int calls = Route.MOST_CONCURRENT + 2;
        List<Thread> callers = Stream.generate(() -> new Thread(() -> {
                    var unused = Client.call(route, waits);
                }))
                .limit(calls)
                .toList();
        callers.forEach(Thread::start);
        eventually(
                () -> route.runs.sum() - runs + route.counted(BreakerSnapshot::rejectedCalls) - rejected == calls,
                () -> route + " neither ran nor rejected a call");
        long admitted = route.runs.sum() - runs;
        Soak.check(admitted == Route.MOST_CONCURRENT, route + " has " + admitted + " slots");
        gate.release(calls);
        for (Thread caller : callers) {
            caller.join();
        }
    }

    /** The pools' threads end by themselves. Those that stay are the agent's few standing ones. */
    static void threadsEnd(long standing) throws InterruptedException {
        eventually(() -> agentThreads() <= standing, () -> agentThreads() + " threads are left of " + standing);
    }

    static long agentThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("retrofuse"))
                .count();
    }

    static long liveKilobytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum()
                >> 10;
    }

    static String books(Route route) {
        return "%s: %d calls, %d deep calls, %d runs; %d succeeded, %d failed, %d ignored, %d rejected"
                .formatted(
                        route,
                        route.calls.sum(),
                        route.deepCalls.sum(),
                        route.runs.sum(),
                        route.counted(BreakerSnapshot::successfulCalls),
                        route.counted(BreakerSnapshot::failedCalls),
                        route.counted(BreakerSnapshot::ignoredCalls),
                        route.counted(BreakerSnapshot::rejectedCalls));
    }

    /**
     * Exact until there have been deep calls. One of those may overflow before the agent has counted it, and its caller
     * cannot tell, so each of its attempts may be counted once or not at all.
     */
    private static boolean balances(Route route) {
        long settled = route.counted(now -> now.successfulCalls() + now.failedCalls() + now.ignoredCalls());
        long counted = settled + route.counted(BreakerSnapshot::rejectedCalls);
        long uncertain = route.deepCalls.sum() * route.mostAttempts();
        long calls = route.calls.sum();
        long runs = route.runs.sum();
        boolean countsCalls = counted >= calls && counted <= calls * route.mostAttempts() + uncertain;
        boolean countsRuns = settled >= runs && settled <= runs + uncertain;
        return switch (route) {
            // A call that shares another's result is not counted.
            case IDEMPOTENT -> countsRuns;
            // A call may be counted and not have run: it gave up or timed out while it waited, or was a hedge too late.
            case LIMITED, ASYNC, AUTO, QUICK, HEDGED, MONO, FLUX, SINGLE, UNI -> countsCalls && settled >= runs;
            default -> countsCalls && countsRuns;
        };
    }

    private static int runningOnAuto() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        int running = 0;
        int breakers = 0;
        try {
            for (ObjectName name : server.queryNames(new ObjectName("dev.retrofuse:type=CircuitBreaker,*"), null)) {
                try {
                    if (server.getAttribute(name, "RunningCalls") instanceof Integer calls) {
                        // Or one count that is too low could hide another that is too high.
                        running += Math.abs(calls);
                        breakers++;
                    }
                } catch (InstanceNotFoundException evicted) {
                    // JMX follows the registry a little later.
                }
            }
        } catch (JMException e) {
            throw new AssertionError(e);
        }
        Soak.check(breakers >= 2, "JMX does not show the breakers on auto");
        return running;
    }

    private static void eventually(BooleanSupplier condition, Supplier<String> otherwise) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError(otherwise.get());
            }
            Thread.sleep(5);
        }
    }
}
