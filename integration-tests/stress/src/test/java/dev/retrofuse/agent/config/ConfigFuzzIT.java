package dev.retrofuse.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Any input gives a model or a located error, in a heap of 64 MB. */
class ConfigFuzzIT {
    @TempDir
    Path folder;

    @Test
    void randomInputs() throws Exception {
        String inputs = System.getProperty("fuzz.inputs", "20000");

        assertThat(outputOf(start(Fuzzer.class.getName(), System.getProperty("fuzz.seed", "1"), inputs)))
                .containsPattern(inputs + " inputs: [1-9]\\d* models, [1-9]\\d* located errors");
    }

    @Test
    void filesAtTheLimits() throws Exception {
        Needs.minutes();
        try (Child even = start(LargeFiles.class.getName(), "0");
                Child odd = start(LargeFiles.class.getName(), "1")) {
            assertThat(outputOf(even)).contains("10,000 rules: a model");
            assertThat(outputOf(odd)).contains("10,000 rules: a model");
        }
    }

    private Child start(String... arguments) throws Exception {
        return Jvm.in(folder).options("-Xmx64m").classPath(Jvm.testClassPath()).start(arguments);
    }

    private static String outputOf(Child small) throws Exception {
        String out = small.awaitExit().assertSucceeded().out();
        System.out.print(out);
        return out;
    }
}
