package dev.retrofuse.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Locale;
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

    private Calls() {}

    /** An argument picks benchmarks by a regular expression. */
    public static void main(String[] arguments) throws RunnerException {
        String only = arguments.length > 0 ? arguments[0] : "";
        print("1 thread", jmh("(Healthy|Keyed|Rejected)Call." + only, CONFIG));
        if (only.isEmpty()) {
            print("2 threads", jmh("HealthyCall", CONFIG).threads(2));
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
                .warmupIterations(4)
                .warmupTime(TimeValue.milliseconds(500))
                .measurementIterations(6)
                .measurementTime(TimeValue.milliseconds(500))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    static void print(String title, ChainedOptionsBuilder options) throws RunnerException {
        for (RunResult run : new Runner(options.build()).run()) {
            Result<?> time = run.getPrimaryResult();
            System.out.printf(
                    Locale.ROOT,
                    "%-14s %-44s %8.1f +- %6.1f ns %6.0f bytes%n",
                    title,
                    run.getParams().getBenchmark().replace("dev.retrofuse.benchmarks.", ""),
                    time.getScore(),
                    time.getScoreError(),
                    requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        }
    }
}
