package dev.retrofuse.soak;

import dev.retrofuse.CircuitBreaker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.JMException;
import javax.management.ObjectName;

/** Runs under the agent: rounds of calls amid interrupts, reloads and forcing, with an audit after each. */
final class Soak {
    private static final int PLATFORM_THREADS = 32;
    private static final int VIRTUAL_THREADS = 96;
    private static final int WARM_UP_ROUNDS = 2;
    /** About 16 bytes, the smallest object, for each call after the warm-up of the shortest soak. */
    private static final int HEAP_SLACK_KILOBYTES = 768;

    private static final Set<String> VIOLATIONS = ConcurrentHashMap.newKeySet();

    private Soak() {}

    /** Takes the number of rounds. */
    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        long standingThreads = Audit.agentThreads();
        long warmHeap = 0;
        for (int round = 1; round <= Integer.parseInt(arguments[0]); round++) {
            int reloads = runRound();
            Audit.everyBreakerCanClose();
            Audit.everyCallIsCountedOnce();
            long heap = Audit.liveKilobytes();
            warmHeap = round <= WARM_UP_ROUNDS ? heap : warmHeap;
            check(heap <= warmHeap + HEAP_SLACK_KILOBYTES, "the heap grows");
            System.out.printf("round %d: %d reloads, %d KB live%n", round, reloads, heap);
        }
        reload(Route.config(Route.MOST_CONCURRENT).replaceAll(" timeout: \\d+ms", " timeout: 1h"));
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
        System.out.println("violations: " + VIOLATIONS);
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            VIOLATIONS.add(otherwise);
        }
    }

    private static int runRound() throws Exception {
        List<Thread> callers = new ArrayList<>();
        boolean hasVirtualThreads = Runtime.version().feature() >= 21;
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
            Thread.sleep(1);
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
