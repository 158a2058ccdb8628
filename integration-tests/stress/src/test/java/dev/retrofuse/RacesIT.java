package dev.retrofuse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@code *Races} classes under jcstress, which forbids every outcome that they do not list. */
class RacesIT {
    @TempDir
    Path folder;

    @Test
    void noRaceHasAForbiddenOutcome() throws Exception {
        Needs.minutes();
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "needs two CPUs");
        String forkOptions = "-XX:TieredStopAtLevel=4";
        String millis = System.getProperty("races.millis", "200");
        String quick =
                "org.openjdk.jcstress.Main -v -c 2 -f 1 -fsm 1 -iters 1 -sc false -af NONE -pth false -time " + millis;
        String[] arguments = Stream.concat(Stream.of(quick.split(" ")), Stream.of("-jvmArgs", forkOptions))
                .toArray(String[]::new);

        Child jcstress = Jvm.in(folder).classPath(Jvm.testClassPath()).run(arguments);

        assertThat(jcstress.assertSucceeded().out())
                .containsPattern("Results: ([1-9]\\d*) planned; \\1 passed, 0 failed, 0 soft errs, 0 hard errs");
    }
}
