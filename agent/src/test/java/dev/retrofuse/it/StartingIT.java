package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The flag, the start-up settings, and what the process shows of the agent. */
class StartingIT {
    static final String APP = """
            public class App {
                static String fetch() { throw new IllegalStateException("down"); }

                public static void main(String[] arguments) {
                    try {
                        System.out.println(fetch());
                    } catch (IllegalStateException e) {
                        System.out.println("unprotected");
                    }
                }
            }
            """;
    static final String CONFIG = "protect: [{method: App#fetch, fallbacks: [value: fallback]}]";

    @TempDir
    static Path shared;

    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        classes = Sources.compile(shared.resolve("classes"), APP);
    }

    private Jvm jvm() {
        return Jvm.in(folder).classPath(classes);
    }

    @Test
    void logsWhatItProtectsAndWhatNeverMatchedAndLeavesStdoutAlone() throws Exception {
        Child app = jvm().agent(CONFIG.replace("}]", "}, method: com.acme.Gone#fetch]"))
                .run("App")
                .assertSucceeded();

        assertThat(app.out().lines()).containsExactly("fallback");
        assertThat(app.err()
                        .lines()
                        .map(line -> line.replaceFirst("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z ", "")))
                .containsExactly(
                        "retrofuse INFO version 0.1.0 with 2 rules from "
                                + folder.toRealPath().resolve("retrofuse.yaml"),
                        "retrofuse INFO rule App.fetch protects App#fetch()",
                        "retrofuse WARN rule Gone.fetch never matched a method, so it protected nothing");
    }

    @Test
    void anInvalidConfigStopsTheJvmBeforeMainWithEveryError() throws Exception {
        Child app = jvm().options("-Dretrofuse.log-level=off")
                .agent("protect:\n  - methd: App#fetch\nmod: off")
                .run("App");

        assertThat(app.exitStatus()).isEqualTo(2);
        assertThat(app.out()).isEmpty();
        assertThat(app.err().lines())
                .containsExactly(
                        "retrofuse.yaml:2: unknown key \"methd\"; did you mean \"method\"?",
                        "retrofuse.yaml:3: unknown key \"mod\"; did you mean \"mode\"?");
    }

    @ParameterizedTest
    @CsvSource({"=gone.yaml, gone.yaml: no such file", "'', no config file"})
    void aMissingConfigStopsItToo(String argument, String error) throws Exception {
        Child app = jvm().options("-javaagent:" + Jvm.AGENT_JAR + argument).run("App");

        assertThat(app.exitStatus()).isEqualTo(2);
        assertThat(app.err().lines()).singleElement().asString().contains(error);
    }

    @Test
    void onErrorWarnRunsTheAppUnprotectedAndSaysSo() throws Exception {
        Child app = jvm().env("RETROFUSE_ON_ERROR", "WARN")
                .agent("protect: 7")
                .run("App")
                .assertSucceeded();

        assertThat(app.out().lines()).containsExactly("unprotected");
        assertThat(app.err()).contains("retrofuse.yaml:1:", "UNPROTECTED");
    }

    @Test
    void settingsComeFromPropertiesOrTheirEnvironmentTwins() throws Exception {
        Files.writeString(folder.resolve("rules.json"), """
                {"protect": [{"method": "App#fetch", "fallbacks": {"value": "${ANSWER}"}}, {"method": "a.B#c"}]}""");

        Child app = jvm().env("RETROFUSE_CONFIG", "rules.json")
                .env("RETROFUSE_LOG_LEVEL", "debug")
                .env("ANSWER", "from the environment")
                .options("-Dretrofuse.log-level=warn", "-Dretrofuse.log-file=agent.log", "-javaagent:" + Jvm.AGENT_JAR)
                .run("App");

        assertThat(app.out().lines()).containsExactly("from the environment");
        assertThat(app.err()).isEmpty();
        assertThat(Files.readAllLines(folder.resolve("agent.log")))
                .singleElement()
                .asString()
                .contains("WARN rule B.c never matched");
    }

    @Test
    void fallbackClasspathSuppliesClassesThatSeeTheAppsTypes() throws Exception {
        Path config = Files.createDirectories(folder.resolve("etc")).resolve("retrofuse.yaml");
        Sources.compile(config.resolveSibling("extra"), List.of("-cp", classes.toString()), """
                public class Extra { static String fetch() { return "extra for " + App.class.getName(); } }""");
        Files.writeString(
                config, "fallback-classpath: extra\nprotect: [{method: App#fetch, fallbacks: [method: Extra#fetch]}]");

        Child app = jvm().options("-javaagent:" + Jvm.AGENT_JAR + "=" + config).run("App");

        assertThat(app.out().lines()).containsExactly("extra for App");
    }

    @Test
    void modeOffLeavesTheAppAlone() throws Exception {
        Child app = jvm().agent("mode: off\n" + CONFIG).run("App");

        assertThat(app.out().lines()).containsExactly("unprotected");
        assertThat(app.err()).doesNotContain("WARN", "protects");
    }

    @Test
    void aFaultInsideTheAgentLetsTheCallRunAndIsLoggedOnce() throws Exception {
        Path hostile = Sources.compile(folder.resolve("hostile"), """
                public class App {
                    @Override public int hashCode() { throw new UnsupportedOperationException("no hash"); }
                    static String fetch(App key) { return "ran"; }
                    public static void main(String[] arguments) { System.out.println(fetch(new App()) + fetch(new App())); }
                }""");

        Child app = Jvm.in(folder)
                .classPath(hostile)
                .agent("protect: [{method: App#fetch, idempotency: {key: args}}]")
                .run("App");

        assertThat(app.assertSucceeded().out().lines()).containsExactly("ranran");
        assertThat(app.err()).containsOnlyOnce("fault while");
    }
}
