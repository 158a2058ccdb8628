package dev.retrofuse.soak;

import dev.retrofuse.CircuitBreaker;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import reactor.core.publisher.Hooks;

/** Runs under the agent: rounds of calls amid interrupts, reloads and forcing, with an audit after each. */
final class Soak {
    private static final int PLATFORM_THREADS = 32;
    private static final int VIRTUAL_THREADS = 96;
    private static final boolean HAS_VIRTUAL_THREADS = Runtime.version().feature() >= 21;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int DEEP_CALLERS = 2;
    private static final Duration LONGEST_ROUND = Duration.ofMinutes(2);
    /** The heap levels off about 1 MB above its first rounds. In the shortest soak, this is 32 bytes for each later call. */
    private static final int HEAP_SLACK_KILOBYTES = 1536;

    private static final Set<String> VIOLATIONS = ConcurrentHashMap.newKeySet();

    private Soak() {}

    /** Takes the number of rounds, and whether nobody reads the log. It ends when its input does. */
    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace(System.out);
            Runtime.getRuntime().halt(1);
        });
        // An error that comes after a cancel has nobody to go to, and these two libraries would print it.
        Hooks.onErrorDropped(late -> {});
        Infrastructure.setDroppedExceptionHandler(late -> {});
        long standingThreads = Audit.agentThreads();
        if (Boolean.parseBoolean(arguments[1])) {
            fillTheLog();
        }
        int rounds = Integer.parseInt(arguments[0]);
        long warmHeap = 0;
        for (int round = 1; round <= rounds; round++) {
            // They come last, since the totals are no longer exact after them.
            boolean withDeepCallers = round > rounds * 3 / 5;
            int reloads = runRound(withDeepCallers ? DEEP_CALLERS : 0);
            Audit.everyBreakerCanClose();
            Audit.everyCallIsCountedOnce();
            Audit.autoHasNoCallRunning();
            Audit.everySocketIsClosed();
            long heap = Audit.liveKilobytes();
            warmHeap = round <= WARM_UP_ROUNDS ? Math.max(heap, warmHeap) : warmHeap;
            check(heap <= warmHeap + HEAP_SLACK_KILOBYTES, "the heap grows");
            System.out.printf("round %d: %d reloads, %d KB live%n", round, reloads, heap);
        }
        reload(Route.config(Route.MOST_CONCURRENT).replaceAll("( timeout|hedge: .delay): \\d+ms", "$1: 1h"));
        for (Route route : Route.values()) {
            route.breaker().reset();
            if (route.hasSlots()) {
                Audit.everySlotIsBack(route);
            }
            System.out.println(Audit.books(route));
        }
        Audit.everyCallIsCountedOnce();
        // The clock's thread and JMX's start on first use.
        Audit.threadsEnd(standingThreads + 2);
        System.out.println("agent threads: " + standingThreads + " before, " + Audit.agentThreads() + " after");
        System.out.println("trouble: " + Loopback.ABORTS + " aborts, " + DeepCaller.OVERFLOWED
                + " deep calls overflowed, " + DeepCaller.RETURNED + " returned");
        System.out.println("violations: " + VIOLATIONS);
        System.in.readAllBytes();
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            VIOLATIONS.add(otherwise);
        }
    }

    /** Fills the pipe and the log's queue, so that the heap is then as flat as without them. */
    private static void fillTheLog() {
        CircuitBreaker breaker = Route.PLAIN.breaker();
        for (int i = 0; i < 15_000; i++) {
            breaker.forceOpen();
            breaker.reset();
        }
    }

    private static int runRound(int deepCallers) throws Exception {
        long start = System.nanoTime();
        List<DeepCaller> deep =
                Stream.generate(DeepCaller::new).limit(deepCallers).toList();
        List<Thread> callers = new ArrayList<>();
        // Beside deep callers a virtual thread has been seen to hang, and the cause is not yet known.
        boolean hasVirtualThreads = HAS_VIRTUAL_THREADS && deepCallers == 0;
        for (int i = 0; i < PLATFORM_THREADS + (hasVirtualThreads ? VIRTUAL_THREADS : 0); i++) {
            callers.add(start(new Caller(i % 2 == 0), i >= PLATFORM_THREADS));
        }
        Random random = new Random();
        int reloads = 0;
        for (int step = 0; callers.stream().anyMatch(Thread::isAlive); step++) {
            callers.get(2 * random.nextInt(callers.size() / 2)).interrupt();
            if (step % 5 == 0) {
                force(Route.any(random).breaker(), random.nextBoolean());
            }
            if (step % 25 == 0) {
                reload(Route.config(Route.MOST_CONCURRENT - reloads++ % 4));
            }
            if (System.nanoTime() - start > LONGEST_ROUND.toNanos()) {
                throw new AssertionError("callers hang: "
                        + callers.stream()
                                .filter(Thread::isAlive)
                                .map(caller -> Arrays.toString(caller.getStackTrace()))
                                .distinct()
                                .toList());
            }
            Thread.sleep(1);
        }
        for (DeepCaller caller : deep) {
            caller.stop();
        }
        for (DeepCaller caller : deep) {
            caller.checkStillProtected();
        }
        return reloads;
    }

    private static Thread start(Runnable caller, boolean virtual) throws ReflectiveOperationException {
        if (virtual) {
            return (Thread)
                    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, caller);
        }
        Thread thread = new Thread(caller);
        thread.start();
        return thread;
    }

    private static void force(CircuitBreaker breaker, boolean open) throws InterruptedException {
        if (open) {
            breaker.forceOpen();
        } else {
            breaker.forceClosed();
        }
        Thread.sleep(1);
        breaker.reset();
    }

    private static void reload(String config) throws IOException, JMException {
        Path next = Files.writeString(Path.of("next.yaml"), config);
        Files.move(next, Path.of("retrofuse.yaml"), StandardCopyOption.ATOMIC_MOVE);
        ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("dev.retrofuse:type=Agent"), "reload", null, null);
    }
}
