package dev.retrofuse.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Starts the JVMs that are measured from outside. */
public final class Processes {
    public static final String CLASS_PATH = System.getProperty("java.class.path");
    public static final Path SCRATCH = Path.of("benchmarks", "target");

    private Processes() {}

    public static String agent(Object config) {
        return "-javaagent:agent/target/retrofuse-agent.jar=" + config;
    }

    public static Process start(List<String> options, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectError(SCRATCH.resolve("stderr.txt").toFile())
                .start();
    }

    /** Runs a main class that prints one number. */
    static double measure(List<String> options, String classPath, Class<?> main, String argument)
            throws IOException, InterruptedException {
        Process process = start(options, "-cp", classPath, main.getName(), argument);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(Files.readString(SCRATCH.resolve("stderr.txt")));
        }
        return Double.parseDouble(output.trim());
    }

    static double median(Collection<Double> values) {
        return percentile(values, 0.5);
    }

    static double percentile(Collection<Double> values, double share) {
        return values.stream()
                .sorted()
                .skip((long) (values.size() * share))
                .findFirst()
                .orElseThrow();
    }
}
