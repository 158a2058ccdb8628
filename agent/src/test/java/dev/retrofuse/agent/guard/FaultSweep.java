package dev.retrofuse.agent.guard;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.testing.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Plays one rule's scenario again and again, each time with another step failing. It runs in an {@link InstrumentingLoader}. */
public final class FaultSweep implements Function<String, Set<String>> {
    private static final long SEED = Long.getLong("faults.seed", 1);

    /** The chance that a place which has failed under an earlier rule fails under this one too. */
    private static final int PERCENT_AGAIN = Integer.getInteger("faults.percent", 5);

    private final Set<String> tried = new HashSet<>();
    private final Woven method = Woven.unbound();
    private final Woven rival = Woven.unbound();
    private List<String> steps;

    /** Returns what went wrong, and after a fault at which step. */
    @Override
    public Set<String> apply(String rule) {
        Log.setLevel(Log.Level.OFF);
        // A thread of its own, so that what one rule does to a thread's frames cannot show in the next.
        return Threads.start(() -> sweep(new LinkedHashSet<>(List.of(rule.split(" ")))))
                .join();
    }

    private Set<String> sweep(Set<String> rule) {
        Set<String> broken = new TreeSet<>();
        // Linking and class initialisation happen only once, and so must not be among the numbered steps.
        broken.addAll(play(rule, Fault.BUG, -1));
        for (Fault fault : Fault.values()) {
            broken.addAll(play(rule, fault, -1));
            for (int step : choose(fault)) {
                broken.addAll(play(rule, fault, step));
            }
        }
        return broken;
    }

    /** Each place in the code once. The seed chooses at which of the times that the scenario passes it. */
    private List<Integer> choose(Fault fault) {
        if (steps.isEmpty()) {
            throw new AssertionError("the kernel is not instrumented for " + fault);
        }
        Random random = new Random(SEED);
        Map<String, List<Integer>> visits =
                IntStream.range(0, steps.size()).boxed().collect(groupingBy(steps::get, TreeMap::new, toList()));
        List<Integer> chosen = new ArrayList<>();
        visits.forEach((place, times) -> {
            int time = times.get(random.nextInt(times.size()));
            boolean again = random.nextInt(100) < PERCENT_AGAIN || fault == Fault.BUG;
            if (tried.add(fault + place) || again) {
                chosen.add(time);
            }
        });
        return chosen;
    }

    private List<String> play(Set<String> rule, Fault fault, int step) {
        Orphan.first = null;
        Simulation simulation = new Simulation(fault, step);
        String broken = new FaultScenario(rule, fault, simulation, method, rival).play();
        steps = simulation.steps;
        return broken == null ? List.of() : List.of(broken + ": " + fault + " at " + simulation.failedStep());
    }
}
