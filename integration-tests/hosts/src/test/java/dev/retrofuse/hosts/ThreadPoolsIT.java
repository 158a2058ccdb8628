package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Auto finds the pool that a caller's thread belongs to, and keeps a hung dependency from taking all of it. */
class ThreadPoolsIT {
    private static final Path LIBRARIES = Jvm.CHECKOUT.resolve("integration-tests/hosts/target/thread-pools");

    /** Each pool of 12 threads gets calls that hang for good, until it runs a task that was queued behind them. */
    private static final String APP = """
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.locks.LockSupport;

            public class Pools {
                static void fetch(String pool) {
                    while (true) LockSupport.park();
                }

                public static void main(String[] none) throws Exception {
                    Map<String, Executor> pools = new LinkedHashMap<>();
                    pools.put("fixed", Executors.newFixedThreadPool(12));
                    pools.put("wrapped", Executors.newFixedThreadPool(12, task -> new Thread(() -> task.run())));
                    pools.put("fork-join", new ForkJoinPool(12));
                    pools.put("tomcat", tomcat());
                    pools.put("jetty", jetty());
                    pools.put("jboss", new org.jboss.threads.EnhancedQueueExecutor.Builder()
                            .setCorePoolSize(4).setMaximumPoolSize(12).setRegisterMBean(false).build());
                    pools.put("undertow", org.xnio.Xnio.getInstance().createWorkerBuilder()
                            .setCoreWorkerPoolSize(12).setMaxWorkerPoolSize(12).build());

                    Set<String> starved = ConcurrentHashMap.newKeySet();
                    starved.addAll(pools.keySet());
                    for (int round = 0; !starved.isEmpty(); round++) {
                        for (String name : starved) {
                            pools.get(name).execute(() -> {
                                try {
                                    fetch(name);
                                } catch (RuntimeException refused) {
                                }
                            });
                            if (round == 60) pools.get(name).execute(() -> starved.remove(name));
                        }
                        Thread.sleep(20);
                    }
                    System.exit(0);
                }

                static Executor tomcat() {
                    org.apache.tomcat.util.threads.TaskQueue queue = new org.apache.tomcat.util.threads.TaskQueue();
                    org.apache.tomcat.util.threads.ThreadPoolExecutor pool =
                            new org.apache.tomcat.util.threads.ThreadPoolExecutor(2, 12, 60, TimeUnit.SECONDS, queue,
                                    new org.apache.tomcat.util.threads.TaskThreadFactory("exec-", true, 5));
                    queue.setParent(pool);
                    return pool;
                }

                static Executor jetty() throws Exception {
                    org.eclipse.jetty.util.thread.QueuedThreadPool pool =
                            new org.eclipse.jetty.util.thread.QueuedThreadPool(12, 2);
                    pool.setReservedThreads(0);
                    pool.start();
                    return pool;
                }
            }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void eachKindOfPoolGetsItsThreadsBack(int release) throws Exception {
        String libraries;
        try (Stream<Path> jars = Files.list(LIBRARIES)) {
            libraries = jars.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        }
        Path classes = Sources.compile(folder.resolve("classes"), List.of("--release", "8", "-cp", libraries), APP);

        Child app = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .agent("protect: [{name: hung, method: 'Pools#fetch', key: 'args[0]', breaker: auto}]")
                .classPath(classes, libraries)
                .run("Pools")
                .assertSucceeded();

        for (String pool : List.of("fixed", "wrapped", "fork-join", "tomcat", "jetty", "jboss", "undertow")) {
            assertThat(app.err())
                    .containsPattern("hung\\[" + pool + "]: CLOSED -> HALF_OPEN .* wait for one of 12 threads");
        }
    }
}
