package dev.retrofuse.soak;

import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CircuitState;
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
                        Backend.call(route, new Backend.Job(route == Route.KEYED ? null : "k0", () -> "done"))
                                .exceptionally(Throwable::toString)
                                .join();
                        return route.breaker().state() == CircuitState.CLOSED;
                    },
                    () -> route + " does not close");
        }
    }

    /** Of more calls than it has slots, exactly that many get in. Their timeouts must be out of the way. */
    static void everySlotIsBack(Route route) throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        long runs = route.runs.sum();
        long rejected = route.counted(BreakerSnapshot::rejectedCalls);
        Backend.Job waits = new Backend.Job("k0", () -> gate.tryAcquire(1, TimeUnit.HOURS));
        int calls = Route.MOST_CONCURRENT + 2;
        List<Thread> callers = Stream.generate(() -> new Thread(() -> {
                    var unused = Backend.call(route, waits);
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
        return "%s: %d calls, %d runs; %d succeeded, %d failed, %d ignored, %d rejected"
                .formatted(
                        route,
                        route.calls.sum(),
                        route.runs.sum(),
                        route.counted(BreakerSnapshot::successfulCalls),
                        route.counted(BreakerSnapshot::failedCalls),
                        route.counted(BreakerSnapshot::ignoredCalls),
                        route.counted(BreakerSnapshot::rejectedCalls));
    }

    private static boolean balances(Route route) {
        long settled = route.counted(now -> now.successfulCalls() + now.failedCalls() + now.ignoredCalls());
        boolean countsCalls = settled + route.counted(BreakerSnapshot::rejectedCalls) == route.calls.sum();
        boolean countsRuns = settled == route.runs.sum();
        return switch (route) {
            // One call may be several runs, or none.
            case RETRIED, IDEMPOTENT -> countsRuns;
            // A caller that gives up in the queue is ignored, and has not run.
            case LIMITED, ASYNC -> countsCalls && settled >= route.runs.sum();
            default -> countsCalls && countsRuns;
        };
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
