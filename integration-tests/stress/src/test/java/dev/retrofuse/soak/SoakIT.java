package dev.retrofuse.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under load and every kind of trouble, each call is counted once, each permit comes back, and nothing piles up. */
class SoakIT {
    private static final int ROUNDS = Integer.getInteger("soak.rounds", 5);

    @TempDir
    Path folder;

    @Test
    void onTheJdkOfTheBuild() throws Exception {
        soak(Jvm.THIS_JDK);
    }

    @Test
    void withVirtualThreads() throws Exception {
        soak(Needs.jdk(21));
    }

    private void soak(Path jdk) throws Exception {
        Path classes = Path.of(
                Soak.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (Child soak = Jvm.in(folder)
                .jdk(jdk)
                .agent(Route.config(Route.MOST_CONCURRENT))
                .options("-Xmx128m", "-XX:MarkSweepAlwaysCompactCount=1", "-Dretrofuse.log-level=error")
                .classPath(classes, Jvm.API_JAR)
                .start(Soak.class.getName(), String.valueOf(ROUNDS))) {
            for (int round = 1; round <= ROUNDS; round++) {
                soak.awaitOutput("round " + round + ":");
            }
            System.out.print(soak.awaitExit().assertSucceeded().out());

            assertThat(soak.out())
                    .contains("violations: []")
                    .doesNotContain(" 0 succeeded", " 0 failed", " 0 rejected");
            assertThat(soak.err()).isEmpty();
        }
    }
}
