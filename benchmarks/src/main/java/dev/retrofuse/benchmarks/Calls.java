package dev.retrofuse.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The cost of one call. Every fork has the packaged agent, also those of the libraries. */
public final class Calls {
    private static final String CONFIG = "benchmarks/retrofuse.yaml";
    private static final int ROUNDS = 7;

    private Calls() {}

    /** An argument picks benchmarks by a regular expression. */
    public static void main(String[] arguments) throws RunnerException {
        if (arguments.length > 0) {
            print("chosen", jmh(arguments[0], CONFIG));
            return;
        }
        print("1 thread", jmh("(Healthy|Flaky|Preset|Rejected)Call", CONFIG));
        print("2 threads", jmh("(Healthy|Flaky|Preset)Call", CONFIG).threads(2));
        String jdk21 = System.getenv("JDK21_HOME");
        if (jdk21 == null) {
            System.out.println("virtual threads are not measured; set JDK21_HOME");
        } else {
            print("virtual", jmh("VirtualCall", CONFIG).jvm(jdk21 + "/bin/java"));
        }
    }

    static ChainedOptionsBuilder jmh(String include, Object config) {
        return new OptionsBuilder()
                .include(include)
                .jvmArgs(
                        Processes.agent(config),
                        "-Dretrofuse.log-level=error",
                        "-Dcsp.sentinel.log.dir=benchmarks/target")
                .mode(Mode.AverageTime)
                .timeUnit(NANOSECONDS)
                .forks(1)
                .warmupIterations(5)
                .warmupTime(TimeValue.milliseconds(500))
                .measurementIterations(4)
                .measurementTime(TimeValue.milliseconds(500))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    /** The benchmarks take turns, in a new JVM each time, so that a noisy minute or an unlucky compile hits all alike. */
    static void print(String title, ChainedOptionsBuilder options) throws RunnerException {
        Map<String, List<Double>> nanos = new LinkedHashMap<>();
        Map<String, List<Double>> bytes = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (RunResult run : new Runner(options.build()).run()) {
                String name = run.getParams().getBenchmark().replace("dev.retrofuse.benchmarks.", "");
                nanos.computeIfAbsent(name, first -> new ArrayList<>()).add(median(run.getPrimaryResult()));
                bytes.computeIfAbsent(name, first -> new ArrayList<>())
                        .add(median(requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"))));
            }
        }
        nanos.forEach((name, values) -> System.out.printf(
                Locale.ROOT,
                "%-14s %-44s %7.1f ns (%.1f to %.1f), %.0f bytes%n",
                title,
                name,
                Processes.median(values),
                Collections.min(values),
                Collections.max(values),
                Processes.median(requireNonNull(bytes.get(name)))));
    }

    private static double median(Result<?> iterations) {
        return iterations.getStatistics().getPercentile(50);
    }
}
