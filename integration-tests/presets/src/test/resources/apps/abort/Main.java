import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.*;

/** Runs all the scenarios at once, since each mostly waits, and prints how each ended. */
public class Main {
    private static final Map<String, Future<?>> RUNNING = new LinkedHashMap<>();

    private static final ExecutorService PLATFORM = Executors.newCachedThreadPool();

    /** The arguments are PostgreSQL's URL, and whether to use virtual threads too. */
    public static void main(String[] arguments) throws Exception {
        Map<String, Blocked> blocked = Blocked.all();
        startWhatBlocks("", PLATFORM, blocked, arguments[0]);
        if (Boolean.parseBoolean(arguments[1])) {
            Object virtual = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            startWhatBlocks("virtual ", (ExecutorService) virtual, blocked, arguments[0]);
        }
        for (Method scenario : Bystanders.class.getDeclaredMethods()) {
            if (!Modifier.isPrivate(scenario.getModifiers())) {
                start("bystander " + scenario.getName(), PLATFORM, () -> scenario.invoke(new Bystanders()));
            }
        }
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Peer.LINGER_SECONDS);
        RUNNING.forEach((name, scenario) -> {
            try {
                scenario.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
                System.out.println(name + ": ok");
            } catch (Exception failure) {
                System.out.println(name + ": " + failure);
                failure.printStackTrace();
            }
        });
        System.exit(0);
    }

    static Future<?> inBackground(Callable<?> work) {
        return PLATFORM.submit(work);
    }

    private static void startWhatBlocks(String prefix, ExecutorService threads, Map<String, Blocked> ways, String url) {
        ways.forEach((name, way) -> {
            start(prefix + name, threads, () -> way.isEnded(false));
            start(prefix + name + " after the deadline", threads, () -> way.isEnded(true));
        });
        start(prefix + "PostgreSQL", threads, () -> Pools.postgres(url));
        start(prefix + "HTTPS", threads, Pools::https);
    }

    private static void start(String name, ExecutorService threads, Scenario scenario) {
        RUNNING.put(name, threads.submit(() -> {
            scenario.run();
            return null;
        }));
    }

    private interface Scenario {
        void run() throws Exception;
    }
}
