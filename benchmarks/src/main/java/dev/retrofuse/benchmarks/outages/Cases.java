package dev.retrofuse.benchmarks.outages;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The scenarios of one shape: three common sizes of app, and others drawn from a seed. */
final class Cases {
    /** The seed of the published figures. Never tune on it: auto and the tuned peer were tuned on seeds 1 to 10. */
    static final long HELD_OUT_SEED = 20_261_226;

    private static final List<Scale> COMMON = List.of(Scale.SMALL, Scale.MEDIUM, Scale.LARGE);
    private static final int DRAWN = 21;

    private Cases() {}

    /** The trouble lasts 20 s, but in a third of the drawn cases from 3 s to 3 minutes. */
    static List<Scenario> of(Shape shape, long seed) {
        SplittableRandom random = new SplittableRandom(seed * 31 + shape.title().hashCode());
        List<Scenario> cases = new ArrayList<>();
        for (Scale scale : COMMON) {
            cases.add(shape.at(scale, 20, random.nextLong()));
        }
        for (int i = 0; i < DRAWN; i++) {
            double seconds = i % 3 == 0 ? Scale.logUniform(random, 3, 180) : 20;
            cases.add(shape.at(Scale.draw(random), seconds, random.nextLong()));
        }
        return cases;
    }
}
