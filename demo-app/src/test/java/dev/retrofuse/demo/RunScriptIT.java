package dev.retrofuse.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code demo-app/run}, started from some other folder. */
class RunScriptIT {
    @TempDir
    Path folder;

    @Test
    void theAgentContainsTheHangAndAnswersThroughTheFailure() throws Exception {
        try (Child demo = run(folder)) {
            String shown = demo.awaitExit().assertSucceeded().out();

            // A slow machine fits more probes into the outage.
            assertThat(shown.replaceAll("\\R +[\\d.]+s +", " ").replaceAll(" +", " "))
                    .containsPattern("Without the agent healthy \\.{8} failing X{24} healthy \\.{18}\\R")
                    .containsPattern("demo.yaml healthy \\.{8} failing o{5}( open o+ probing o*\\.*)+ closed \\.+\\R")
                    .contains("requests answered 26 50", "errors 24 0")
                    .containsPattern("calls to the sick upstream 24 ([5-9]|1\\d)\\R");
            // A slow machine may miss a few visits, so only long runs of them are looked for.
            assertThat(shown)
                    .containsPattern("Without the agent\\R.*\\R +/prices .*_{30}.*\\R +/about .*_{10}")
                    .containsPattern("=auto\\R.*\\R +/prices .*X{5}.*\\.\\R +/about +(?!.*_{5})[._]{70}\\R")
                    .containsPattern("The agent's log: CLOSED -> .* is usual");
            assertThat(demo.err()).isEmpty();
        }
    }

    @Test
    void anUnknownFlagIsAnsweredWithTheUsage() throws Exception {
        try (Child demo = run(folder, "--keep").awaitExit()) {
            assertThat(demo.exitStatus()).isEqualTo(2);
            assertThat(demo.err()).contains("usage: demo-app/run [--keep-running]");
        }
    }

    static Child run(Path folder, String... flags) throws IOException {
        Needs.program("bash");
        List<String> command =
                new ArrayList<>(List.of(Jvm.CHECKOUT.resolve("demo-app/run").toString()));
        command.addAll(List.of(flags));
        return Child.start(command, folder, Map.of("JAVA_HOME", Jvm.THIS_JDK.toString()));
    }
}
