package dev.retrofuse.benchmarks.outages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.benchmarks.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Checks the simulation: a few of its scenarios run in real time too, each in a JVM with the packaged agent. */
final class RealTimeSample {
    record Case(Shape shape, Scale scale) {
        Scenario scenario() {
            return shape.at(scale, 20, Cases.HELD_OUT_SEED);
        }
    }

    static final List<Case> CASES = List.of(
            new Case(Trouble.REFUSED, Scale.MEDIUM),
            new Case(Trouble.FROZEN, Scale.SMALL),
            new Case(Trouble.FROZEN, Scale.LARGE),
            new Case(Trouble.BLACK_HOLE, Scale.MEDIUM),
            new Case(Trouble.SLOWER, Scale.SMALL),
            new Case(Trouble.HALF_CAPACITY, Scale.MEDIUM),
            new Case(Health.BURSTS, Scale.SMALL));

    private RealTimeSample() {}

    static void compareWithSimulation() throws IOException, InterruptedException {
        Path config = Files.writeString(
                Processes.SCRATCH.resolve("real-time.yaml"),
                "protect: [{method: '" + RealTimeApp.class.getName() + "#call', breaker: auto}]");
        List<String> options = List.of(Processes.agent(config), "-Dretrofuse.log-level=error");
        List<Process> apps = new ArrayList<>();
        for (int i = 0; i < CASES.size(); i++) {
            apps.add(Processes.start(options, "-cp", Processes.CLASS_PATH, RealTimeApp.class.getName(), "" + i));
        }
        System.out.println(
                "\n| Percent of requests lost, and of calls refused | Simulated | In real time |\n|---|--:|--:|");
        for (int i = 0; i < CASES.size(); i++) {
            Case one = CASES.get(i);
            String real = new String(apps.get(i).getInputStream().readAllBytes(), UTF_8).trim();
            if (apps.get(i).waitFor() != 0) {
                throw new IllegalStateException("the app failed in " + one);
            }
            String simulated = describe(Simulation.play(one.scenario(), SetUp.AUTO));
            System.out.printf("| %s; %s | %s | %s |%n", one.shape.title(), one.scale, simulated, real);
        }
    }

    static String describe(Score score) {
        return String.format(Locale.ROOT, "%.1f, %.1f", score.lost(), score.refused());
    }
}
