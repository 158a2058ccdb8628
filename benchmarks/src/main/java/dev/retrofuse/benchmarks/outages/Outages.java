package dev.retrofuse.benchmarks.outages;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.benchmarks.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays every shape of trouble and of health against every set-up, and prints the tables of {@code docs/outages.md}. */
public final class Outages {
    private Outages() {}

    /** An argument is a seed to tune on, which also leaves out the sample in real time. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Log.setLevel(Log.Level.ERROR);
        boolean tuning = arguments.length > 0;
        Results results = new Results(tuning ? Long.parseLong(arguments[0]) : Cases.HELD_OUT_SEED);

        printHeading("Percent of requests lost");
        for (Shape shape : Trouble.values()) {
            printRow(shape.title(), "%.1f", setUp -> results.mean(shape, setUp, Score::lost));
        }
        printRow("**mean**", "**%.1f**", setUp -> results.meanInTrouble(setUp, Score::lost));
        printRow("mean, bystanders alone", "%.1f", setUp -> results.meanInTrouble(setUp, Score::bystandersLost));

        printHeading("Percent of healthy calls refused");
        for (Shape shape : Health.values()) {
            printRow(shape.title(), "%.2f", setUp -> results.mean(shape, setUp, Score::refused));
        }

        System.out.println();
        new Summary(results).lines().forEach(System.out::println);

        Path chart = Processes.SCRATCH.resolve("outages.svg");
        Files.writeString(chart, Chart.of(results));
        System.out.println("\nThe chart is in " + chart);
        if (!tuning) {
            RealTimeSample.compareWithSimulation();
        }
    }

    private static void printHeading(String figure) {
        List<String> titles =
                Stream.of(SetUp.values()).map(setUp -> setUp.title).toList();
        System.out.printf("%n| %s | %s |%n|---|%s%n", figure, String.join(" | ", titles), "--:|".repeat(titles.size()));
    }

    private static void printRow(String title, String format, ToDoubleFunction<SetUp> figure) {
        String cells = Stream.of(SetUp.values())
                .map(setUp -> String.format(Locale.ROOT, format, figure.applyAsDouble(setUp)))
                .collect(Collectors.joining(" | "));
        System.out.printf("| %s | %s |%n", title, cells);
    }
}
