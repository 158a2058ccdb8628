package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.FixedValue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.RunnerException;

/** How cost grows from 10 to 10,000 rules and keys. */
@State(Scope.Thread)
public class Scale {
    private static final int METHODS_PER_CLASS = 100;

    @Param("10")
    public int size;

    private final Dependency dependency = new Dependency();
    private final List<Class<?>> otherProtectedClasses = new ArrayList<>();
    private String[] hosts = {};
    private int next;

    public static void main(String[] arguments)
            throws IOException, RunnerException, InterruptedException, ConfigException {
        for (int size : new int[] {10, 10_000}) {
            Calls.print(size + " of each", Calls.jmh("Scale.", config(size)).param("size", String.valueOf(size)));
        }
        // Once unreported, or the first size would be timed while the reader is still being compiled.
        millisToRead(10_000);
        for (int rules : new int[] {10_000, 1000, 100}) {
            System.out.printf(Locale.ROOT, "reading %,d rules: %.1f ms%n", rules, millisToRead(rules));
        }
        for (String settings : List.of("", ", failure-rate: 50%, slow-call: 1m")) {
            Path file = Files.writeString(
                    Processes.SCRATCH.resolve("memory.yaml"), """
                    breakers: {hosts: {max-keys: 20000%s}}
                    protect: [{method: %s#keyed, breaker: hosts, key: "args[0]"}]
                    """.formatted(settings, Dependency.class.getName()));
            for (String jmx : List.of("without JMX", "with JMX")) {
                double bytes =
                        Processes.measure(List.of(Processes.agent(file)), Processes.CLASS_PATH, Memory.class, jmx);
                System.out.printf(Locale.ROOT, "heap for each breaker %s%s: %.0f bytes%n", jmx, settings, bytes);
            }
        }
    }

    /** Every rule is woven and every key has its breaker before anything is measured. */
    @Setup
    public void weaveEveryRule() {
        for (int first = 0; first < size - 2; first += METHODS_PER_CLASS) {
            DynamicType.Builder<Object> type =
                    new ByteBuddy().subclass(Object.class).name("generated.Client" + first / METHODS_PER_CLASS);
            for (int i = first; i < first + METHODS_PER_CLASS; i++) {
                type = type.defineMethod("call" + i, int.class, Visibility.PUBLIC)
                        .intercept(FixedValue.value(i));
            }
            otherProtectedClasses.add(
                    type.make().load(getClass().getClassLoader()).getLoaded());
        }
        hosts = IntStream.range(0, size).mapToObj(i -> "host" + i).toArray(String[]::new);
        Stream.of(hosts).forEach(dependency::keyed);
    }

    @Benchmark
    public String plainCall() {
        return dependency.consecutive();
    }

    @Benchmark
    public String oneKey() {
        return dependency.keyed(hosts[0]);
    }

    @Benchmark
    public String everyKeyInTurn() {
        next = next + 1 == hosts.length ? 0 : next + 1;
        return dependency.keyed(hosts[next]);
    }

    @TearDown
    public void check() {
        if (otherProtectedClasses.isEmpty() || BreakerRegistry.global().all().size() < 2 * size) {
            throw new IllegalStateException("the agent does not have every rule and key");
        }
    }

    private static double millisToRead(int rules) throws IOException, ConfigException {
        Path file = config(rules);
        List<Double> millis = new ArrayList<>();
        for (int run = 0; run < 21; run++) {
            long start = System.nanoTime();
            ConfigFile.read(file).parse();
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return Processes.median(millis);
    }

    private static Path config(int rules) throws IOException {
        StringBuilder yaml = new StringBuilder("breakers: {hosts: {max-keys: 10000}}\nprotect:\n");
        for (int i = 0; i < rules - 2; i++) {
            yaml.append("  - method: generated.Client%d#call%d\n".formatted(i / METHODS_PER_CLASS, i));
        }
        yaml.append("""
                  - method: %s#consecutive
                  - {method: %<s#keyed, breaker: hosts, key: "args[0]"}
                """.formatted(Dependency.class.getName()));
        return Files.writeString(Processes.SCRATCH.resolve(rules + ".yaml"), yaml);
    }

    /** Prints the heap that each of 10,000 keyed breakers takes, its name included. */
    public static final class Memory {
        private Memory() {}

        public static void main(String[] arguments) throws InterruptedException {
            if (arguments[0].equals("with JMX")) {
                ManagementFactory.getPlatformMBeanServer();
            }
            Dependency dependency = new Dependency();
            dependency.keyed("first");
            long before = liveBytes();
            IntStream.range(0, 10_000).forEach(i -> dependency.keyed("host" + i + ".example.com"));
            System.out.println((liveBytes() - before) / 10_000.0);
        }

        private static long liveBytes() throws InterruptedException {
            // MBeans are registered in the background.
            Thread.sleep(3000);
            System.gc();
            return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        }
    }
}
