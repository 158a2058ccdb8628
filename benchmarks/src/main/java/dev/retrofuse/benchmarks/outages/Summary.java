package dev.retrofuse.benchmarks.outages;

import static java.util.Comparator.comparingDouble;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The figures that auto is judged by. */
final class Summary {
    /** The shapes in which the dependency answers nothing, and then everything. */
    private static final List<Shape> OUTAGES = List.of(
            Trouble.REFUSED,
            Trouble.FAILS_SLOWLY,
            Trouble.FROZEN,
            Trouble.OWN_TIMEOUT,
            Trouble.CANCELLED,
            Trouble.FROM_THE_START);

    private final Results results;

    Summary(Results results) {
        this.results = results;
    }

    List<String> lines() {
        return List.of(
                againstBestPeer(),
                worst("points behind the best peer for a shape", Trouble.values(), this::behindBestPeer),
                worst("% of bystanders lost, with a pool", Trouble.values(), this::bystandersLostWithPool),
                worst("% of healthy calls refused", Health.values(), shape -> mean(shape, Score::refused)),
                worst("% added to a healthy call by waits", Health.values(), shape -> mean(shape, Score::delayed)),
                sentToTheDead(),
                recovery());
    }

    private String againstBestPeer() {
        SetUp best = Collections.min(SetUp.PEERS, comparingDouble(peer -> results.meanInTrouble(peer, Score::lost)));
        double ratio = results.meanInTrouble(SetUp.AUTO, Score::lost) / results.meanInTrouble(best, Score::lost);
        return "auto loses " + twoPlaces(ratio) + " times what the best peer does, which is " + best.title;
    }

    private double behindBestPeer(Shape shape) {
        double best = SetUp.PEERS.stream()
                .mapToDouble(peer -> results.mean(shape, peer, Score::lost))
                .min()
                .orElseThrow();
        return mean(shape, Score::lost) - best;
    }

    private double bystandersLostWithPool(Shape shape) {
        return results.of(shape, SetUp.AUTO).stream()
                .filter(score -> score.scenario.scale.threads() != Scale.NO_POOL)
                .mapToDouble(Score::bystandersLost)
                .average()
                .orElseThrow();
    }

    private String sentToTheDead() {
        Score score = results.of(Trouble.REFUSED, SetUp.AUTO).stream()
                .filter(one -> one.scenario.scale.equals(Scale.MEDIUM))
                .findFirst()
                .orElseThrow();
        return twoPlaces(score.sentInTrouble()) + "% of calls sent to a dead dependency, with " + Scale.MEDIUM;
    }

    private String recovery() {
        List<Score> scores = OUTAGES.stream()
                .flatMap(shape -> results.of(shape, SetUp.AUTO).stream())
                .filter(score -> score.scenario.trouble.length() <= 60)
                .sorted(comparingDouble(Score::recovery))
                .toList();
        List<String> late = scores.stream()
                .filter(score -> score.recovery() > 3)
                .map(score -> "\n  but after " + twoPlaces(score.recovery()) + " s with " + score.scenario.scale)
                .toList();
        return "full traffic within 3 s after " + (scores.size() - late.size()) + " of " + scores.size()
                + " outages of up to a minute, and in the median after "
                + twoPlaces(scores.get(scores.size() / 2).recovery()) + " s" + String.join("", late);
    }

    private double mean(Shape shape, ToDoubleFunction<Score> figure) {
        return results.mean(shape, SetUp.AUTO, figure);
    }

    private static String worst(String unit, Shape[] shapes, ToDoubleFunction<Shape> figure) {
        Shape worst = Stream.of(shapes).max(comparingDouble(figure)).orElseThrow();
        return String.format(
                Locale.ROOT, "%s: at worst %.3f, in \"%s\"", unit, figure.applyAsDouble(worst), worst.title());
    }

    private static String twoPlaces(double figure) {
        return String.format(Locale.ROOT, "%.2f", figure);
    }
}
