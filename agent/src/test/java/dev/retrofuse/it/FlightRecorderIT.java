package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlightRecorderIT {
    private static final String CONFIG = """
            protect:
              - {name: prices, method: App#fetch, key: "args[0]", breaker: {threshold: 1}, fallbacks: [value: spare]}
            """;
    private static final String APP = """
            import java.util.Scanner;

            public class App {
                static String fetch(String region) {
                    throw new IllegalStateException("a \\"quote\\", a {} and a\\nnew line \\u2028 \\u00e9");
                }

                public static void main(String[] arguments) {
                    for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) System.out.println(fetch(in.nextLine()));
                }
            }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void aRecordingFromTheCommandLineHasTheOutage(int release) throws Exception {
        try (Child app = start(Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .options("-XX:StartFlightRecording=filename=app.jfr,dumponexit=true"))) {
            if (release > 8) {
                app.awaitOutput("JFR.dump");
            }
            app.ask("eu");
            app.ask("eu");
            assertThat(app.finish().err()).doesNotContain("fault while");
        }

        assertThat(recorded())
                .containsExactly(
                        "Transition prices[eu] CLOSED OPEN enforce",
                        "Fallback prices prices[eu] 1: value",
                        "Rejection prices prices[eu] open",
                        "Fallback prices prices[eu] 1: value");
    }

    @Test
    void theAgentNeverStartsTheRecorderAndJoinsOneThatStartsMidway() throws Exception {
        try (Child app = start(Jvm.in(folder).options("-Xlog:class+load:file=classes.log"))) {
            app.ask("eu");
            assertThat(folder.resolve("classes.log"))
                    .content()
                    .contains("App ")
                    .doesNotContain("jdk.jfr.internal.PlatformRecorder ");

            String jcmd = Jvm.THIS_JDK.resolve("bin/jcmd").toString();
            Child.start(
                            List.of(jcmd, "" + app.pid(), "JFR.start", "filename=app.jfr", "dumponexit=true"),
                            folder,
                            Map.of())
                    .awaitExit()
                    .assertSucceeded();
            app.ask("eu");
            app.finish();
        }

        assertThat(recorded())
                .containsExactly("Rejection prices prices[eu] open", "Fallback prices prices[eu] 1: value");
    }

    private Child start(Jvm jvm) throws IOException {
        return jvm.agent(CONFIG)
                .classPath(Sources.compile(folder.resolve("app"), APP))
                .start("App");
    }

    private List<String> recorded() throws IOException {
        List<String> events = new ArrayList<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(folder.resolve("app.jfr"))) {
            String name = event.getEventType().getName();
            if (name.startsWith("dev.retrofuse.")) {
                List<String> words = new ArrayList<>(List.of(name.substring("dev.retrofuse.".length())));
                Stream.of("rule", "breaker", "from", "to", "mode", "reason", "fallback")
                        .filter(event::hasField)
                        .forEach(field -> words.add(event.getString(field)));
                events.add(String.join(" ", words));
            }
        }
        return events;
    }
}
