package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLogIT {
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

    @Test
    void eachLineIsOneObjectWhateverTheMessageHolds() throws Exception {
        try (Child app =
                jvm().agent(CONFIG).options("-Dretrofuse.log-to=nowhere").start("App")) {
            app.ask("eu");
            List<JsonNode> lines = parse(app.finish().err());

            assertThat(lines)
                    .extracting(line -> line.path("level").asText())
                    .containsExactly("WARN", "INFO", "INFO", "WARN");
            assertThat(lines).allMatch(line -> line.path("time").asText().matches("[-0-9]{10}T[0-9:.]{12}Z"));
            assertThat(lines.get(0).path("message").asText())
                    .isEqualTo("log-to is stderr or slf4j, not \"nowhere\"; using stderr");
            assertThat(lines.get(3).path("logger").asText()).isEqualTo("dev.retrofuse");
            assertThat(lines.get(3).path("message").asText())
                    .endsWith("a \"quote\", a {} and a\nnew line \u2028 \u00e9)");
        }
    }

    @Test
    void aConfigThatStopsTheAppIsExplainedInJsonToo() throws Exception {
        Child app = jvm().agent("telemetry: [micrometre]\nprotect: []").run("App");

        assertThat(app.exitStatus()).isEqualTo(2);
        assertThat(parse(app.err()).get(0).path("message").asText()).contains("retrofuse.yaml:1", "\"micrometer\"");
    }

    private Jvm jvm() throws IOException {
        return Jvm.in(folder)
                .env("RETROFUSE_LOG_FORMAT", "JSON")
                .classPath(Sources.compile(folder.resolve("app"), APP));
    }

    private static List<JsonNode> parse(String log) throws IOException {
        List<JsonNode> lines = new ArrayList<>();
        for (String line : log.split("\\R", 0)) {
            lines.add(new ObjectMapper().readTree(line));
        }
        return lines;
    }
}
