package dev.retrofuse.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the agent adds before and while an app loads. The variants take turns, so drift affects them alike. */
public final class StartUp {
    private static final int RUNS = 11;
    private static final int LOADING_RUNS = 31;
    private static final int CLASSES = 6000;
    private static final String[] COMMON_NAMES = {
        "fetch", "execute", "send", "query", "load", "call", "get", "find", "save", "run"
    };

    private StartUp() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Map<String, List<String>> variants = new LinkedHashMap<>();
        variants.put("no agent", List.of());
        variants.put("Retrofuse", List.of(Processes.agent("benchmarks/retrofuse.yaml")));
        variants.put("Retrofuse with http", withHttp());
        variants.put(
                "OpenTelemetry",
                List.of(
                        "-javaagent:benchmarks/target/opentelemetry-javaagent.jar",
                        "-Dotel.traces.exporter=none",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none"));
        Map<String, List<Double>> samples = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            for (Map.Entry<String, List<String>> variant : variants.entrySet()) {
                long start = System.nanoTime();
                double megabytes =
                        Processes.measure(variant.getValue(), "benchmarks/target/classes", OneCall.class, "");
                add(samples, variant.getKey() + ", ms from launch to exit", (System.nanoTime() - start) / 1e6);
                add(samples, variant.getKey() + ", peak resident MB", megabytes);
            }
        }
        variants.keySet().retainAll(Set.of("no agent"));
        variants.put("100 rules like fetchPrice", hundredRules("Price"));
        variants.put("100 rules like fetch", hundredRules(""));
        for (int run = 0; run < LOADING_RUNS; run++) {
            for (Map.Entry<String, List<String>> variant : variants.entrySet()) {
                double millis = Processes.measure(variant.getValue(), Processes.CLASS_PATH, ManyClasses.class, "");
                add(samples, variant.getKey() + ", ms to load 6,000 classes", millis);
            }
        }
        samples.forEach((name, values) -> System.out.printf(
                Locale.ROOT,
                "%-52s %7.0f  (%.0f to %.0f)%n",
                name,
                Processes.median(values),
                Collections.min(values),
                Collections.max(values)));
    }

    private static List<String> withHttp() throws IOException {
        String config = Files.readString(Path.of("benchmarks/retrofuse.yaml")) + "http: {port: 0}\n";
        return List.of(Processes.agent(Files.writeString(Processes.SCRATCH.resolve("http.yaml"), config)));
    }

    /** With no suffix, some 300 of the classes have a method of a rule's name, and need a closer look. */
    private static List<String> hundredRules(String suffix) throws IOException {
        String rules = IntStream.range(0, 100)
                .mapToObj(i -> "  - method: com.acme.Client%d#%s%s\n"
                        .formatted(i, COMMON_NAMES[i % COMMON_NAMES.length], suffix))
                .collect(Collectors.joining("", "protect:\n", ""));
        return List.of(
                Processes.agent(Files.writeString(Processes.SCRATCH.resolve("hundred" + suffix + ".yaml"), rules)));
    }

    private static void add(Map<String, List<Double>> samples, String name, double value) {
        samples.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
    }

    /** Makes one protected call, and prints its peak memory as Linux reports it. */
    public static final class OneCall {
        private OneCall() {}

        public static void main(String[] arguments) throws IOException {
            new Dependency().consecutive();
            for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
                if (line.startsWith("VmHWM:")) {
                    System.out.println(Integer.parseInt(
                                    line.substring(6, line.length() - 2).trim())
                            / 1024.0);
                }
            }
        }
    }

    /** Loads real libraries' classes, which no rule matches, without linking them; prints the time that took. */
    public static final class ManyClasses {
        private ManyClasses() {}

        public static void main(String[] arguments) throws IOException {
            SortedSet<String> names = new TreeSet<>();
            for (String entry : Processes.CLASS_PATH.split(File.pathSeparator, -1)) {
                if (entry.endsWith(".jar") && !entry.contains("retrofuse-")) {
                    try (ZipFile jar = new ZipFile(entry)) {
                        jar.stream()
                                .map(ZipEntry::getName)
                                .filter(name -> name.endsWith(".class") && !name.contains("-"))
                                .forEach(name -> names.add(
                                        name.substring(0, name.length() - 6).replace('/', '.')));
                    }
                }
            }
            long start = System.nanoTime();
            long loaded =
                    names.stream().filter(ManyClasses::load).limit(CLASSES).count();
            if (loaded < CLASSES) {
                throw new IllegalStateException("only " + loaded + " classes to load");
            }
            System.out.println((System.nanoTime() - start) / 1e6);
        }

        private static boolean load(String name) {
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader());
                return true;
            } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
                return false;
            }
        }
    }
}
