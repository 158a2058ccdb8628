package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.jvm.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The inline path is only a quicker way to do what the pipeline does, so nobody may be able to tell the two apart. */
class InlineParityTest {
    private static final long FIRST_SEED = Long.getLong("parity.seed", 1);
    private static final int SEQUENCES = Integer.getInteger("parity.sequences", 100);

    @Test
    void randomRulesAndCallsEndTheSameOnBothPaths() {
        Log.setLevel(Log.Level.ERROR);
        Woven outer = Woven.unbound();
        Woven inner = Woven.unbound();
        List<String> all = new ArrayList<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEQUENCES; seed++) {
            List<String> inline = new RandomCalls(seed, true, outer, inner).play();
            List<String> pipeline = new RandomCalls(seed, false, outer, inner).play();

            int line = Arrays.mismatch(inline.toArray(), pipeline.toArray());
            if (line >= 0) {
                assertThat(around(inline, line)).as("seed %d", seed).isEqualTo(around(pipeline, line));
            }
            if (seed < FIRST_SEED + 100) {
                all.addAll(inline);
            }
        }

        // The comparison would pass just as well if the calls never got anywhere.
        for (String expected :
                List.of("HALF_OPEN", "(max-concurrent)", "(rate-limit)", "retried", "fell back", "closed=true", "b[")) {
            assertThat(all.stream().anyMatch(line -> line.contains(expected)))
                    .as(expected)
                    .isTrue();
        }
    }

    private static String around(List<String> lines, int line) {
        return String.join("\n", lines.subList(Math.max(0, line - 10), Math.min(lines.size(), line + 1)));
    }
}
