package dev.retrofuse.benchmarks.outages;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The scores of every set-up in every scenario of one seed. */
final class Results {
    private final Map<Shape, Map<SetUp, List<Score>>> scores = new HashMap<>();

    Results(long seed) {
        Stream.<Shape>concat(Stream.of(Trouble.values()), Stream.of(Health.values()))
                .forEach(shape -> scores.put(shape, play(Cases.of(shape, seed))));
    }

    private static Map<SetUp, List<Score>> play(List<Scenario> cases) {
        Map<SetUp, List<Score>> bySetUp = new EnumMap<>(SetUp.class);
        for (SetUp setUp : SetUp.values()) {
            bySetUp.put(
                    setUp,
                    cases.parallelStream()
                            .map(one -> Simulation.play(one, setUp))
                            .toList());
        }
        return bySetUp;
    }

    List<Score> of(Shape shape, SetUp setUp) {
        return requireNonNull(requireNonNull(scores.get(shape)).get(setUp));
    }

    /** Each scenario weighs the same, however many requests it has. */
    double mean(Shape shape, SetUp setUp, ToDoubleFunction<Score> figure) {
        return of(shape, setUp).stream().mapToDouble(figure).average().orElseThrow();
    }

    double meanInTrouble(SetUp setUp, ToDoubleFunction<Score> figure) {
        return Stream.of(Trouble.values())
                .mapToDouble(shape -> mean(shape, setUp, figure))
                .average()
                .orElseThrow();
    }
}
