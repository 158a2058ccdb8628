package dev.retrofuse.benchmarks;

import static java.util.Objects.requireNonNull;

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
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;

/** What the agent adds before and while an app loads. The variants take turns, so drift affects them alike. */
public final class StartUp {
    private static final String NO_AGENT = "no agent";
    private static final int RUNS = 11;
    private static final int LOADING_RUNS = 31;
    private static final int CLASSES = 6000;
    private static final String[] COMMON_NAMES = {
        "fetch", "execute", "send", "query", "load", "call", "get", "find", "save", "run"
    };

    private StartUp() {}

    /** An argument picks one of {@code launch}, {@code boot} and {@code loading}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> parts = List.of(arguments.length > 0 ? arguments : new String[] {"launch", "boot", "loading"});
        List<String> auto = List.of(Processes.agent("auto"));
        if (parts.contains("launch")) {
            launch();
        }
        if (parts.contains("boot")) {
            compare("ms to Spring Boot's first answer", RUNS, Map.of("auto", auto), BootStart::millis);
        }
        if (parts.contains("loading")) {
            String classPath = Processes.CLASS_PATH + File.pathSeparator + hundredTypes();
            compare(
                    "ms to load 6,000 classes",
                    LOADING_RUNS,
                    Map.of(
                            "auto",
                            auto,
                            "100 rules like fetchPrice",
                            hundredRules("Price"),
                            "100 rules like fetch",
                            hundredRules("")),
                    options -> Processes.measure(options, classPath, ManyClasses.class, ""));
        }
    }

    private static void launch() throws IOException, InterruptedException {
        String rule =
                "protect: [{method: dev.retrofuse.benchmarks.Dependency#consecutive, fallbacks: [value: spare]}]\n";
        Map<String, List<String>> variants = Map.of(
                "Retrofuse",
                withConfig("one-rule", rule),
                "Retrofuse with http",
                withConfig("http", rule + "http: {port: 0}\n"),
                "OpenTelemetry",
                List.of(
                        "-javaagent:benchmarks/target/opentelemetry-javaagent.jar",
                        "-Dotel.traces.exporter=none",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none"));
        Run megabytes = options -> Processes.measure(options, "benchmarks/target/classes", OneCall.class, "");
        compare("ms from launch to exit", RUNS, variants, options -> {
            long start = System.nanoTime();
            megabytes.measure(options);
            return (System.nanoTime() - start) / 1e6;
        });
        compare("MB resident at the peak", RUNS, variants, megabytes);
    }

    private static void compare(String unit, int runs, Map<String, List<String>> agents, Run run)
            throws IOException, InterruptedException {
        Map<String, List<String>> variants = new LinkedHashMap<>(Map.of(NO_AGENT, List.of()));
        variants.putAll(new TreeMap<>(agents));
        Map<String, List<Double>> samples = new LinkedHashMap<>();
        for (int round = 0; round < runs; round++) {
            for (Map.Entry<String, List<String>> variant : variants.entrySet()) {
                samples.computeIfAbsent(variant.getKey(), first -> new ArrayList<>())
                        .add(run.measure(variant.getValue()));
            }
        }
        double alone = Processes.median(requireNonNull(samples.get(NO_AGENT)));
        samples.forEach((name, values) -> System.out.printf(
                Locale.ROOT,
                "%-62s %7.0f  (%.0f to %.0f), adds %.0f or %.1f%%%n",
                name + ", " + unit,
                Processes.median(values),
                Collections.min(values),
                Collections.max(values),
                Processes.median(values) - alone,
                100 * (Processes.median(values) / alone - 1)));
    }

    private static List<String> withConfig(String name, String config) throws IOException {
        return List.of(Processes.agent(Files.writeString(Processes.SCRATCH.resolve(name + ".yaml"), config)));
    }

    /** The rules' types are on the class path, as a real app's are. Absent ones would be cheaper. */
    private static Path hundredTypes() throws IOException {
        Path folder = Files.createDirectories(Processes.SCRATCH.resolve("acme"));
        String source = IntStream.range(0, 100)
                .mapToObj(i -> "interface Client%d { String %2$s(String id); String %2$sPrice(String id); }\n"
                        .formatted(i, COMMON_NAMES[i % COMMON_NAMES.length]))
                .collect(Collectors.joining("", "package com.acme;\n", ""));
        Path file = Files.writeString(folder.resolve("Clients.java"), source);
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", folder.toString(), file.toString()) != 0) {
            throw new IllegalStateException(file + " does not compile");
        }
        return folder;
    }

    /** With no suffix, some 300 of the classes have a method of a rule's name, and need a closer look. */
    private static List<String> hundredRules(String suffix) throws IOException {
        String rules = IntStream.range(0, 100)
                .mapToObj(i -> "  - method: com.acme.Client%d#%s%s\n"
                        .formatted(i, COMMON_NAMES[i % COMMON_NAMES.length], suffix))
                .collect(Collectors.joining("", "protect:\n", ""));
        return withConfig("hundred" + suffix, rules);
    }

    private interface Run {
        double measure(List<String> options) throws IOException, InterruptedException;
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
