package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A container's variables replace those of its image. The manifests must add the agent and take no flag away. */
class ImageFlagsIT {
    private static final String APP = """
            public class App {
                public static void main(String[] arguments) {
                    System.out.println("agent " + java.lang.management.ManagementFactory.getPlatformMBeanServer()
                            .queryNames(null, null).toString().contains("dev.retrofuse:type=Agent"));
                    System.out.println("small heap " + (Runtime.getRuntime().maxMemory() <= 96 << 20));
                    System.out.println("set by " + System.getProperty("set.by"));
                }
            }
            """;
    private static final String AGENT = "-javaagent:" + Jvm.AGENT_JAR + "=auto";

    @TempDir
    static Path folder;

    private static Path classes;

    @BeforeAll
    static void compile() throws IOException {
        classes = Sources.compile(folder.resolve("classes"), APP);
    }

    @ParameterizedTest
    @CsvSource({"8, auto.yaml", "17, with-config.yaml", "25, auto.yaml"})
    void theManifestsKeepTheFlagsOfTheImageAndOfTheCommandLine(int release, String manifest) throws Exception {
        Files.writeString(
                folder.resolve("retrofuse.yaml"),
                Manifests.object(manifest, "ConfigMap")
                        .at("/data/retrofuse.yaml")
                        .asText());
        Jvm container = image(release);
        for (JsonNode variable : Manifests.object(manifest, "Deployment").at("/spec/template/spec/containers/0/env")) {
            String mounted = variable.path("value")
                    .asText()
                    .replace("/opt/retrofuse", Jvm.AGENT_JAR.getParent().toString())
                    .replace("/etc/retrofuse", folder.toString());
            container.env(variable.path("name").asText(), mounted);
        }

        assertThat(container.run("App").assertSucceeded().out().lines())
                .containsExactly("agent true", "small heap true", "set by command");
    }

    @ParameterizedTest
    @CsvSource({"8, false", "11, true"})
    void jdkJavaOptionsKeepsThemTooButJava8IgnoresIt(int release, boolean agent) throws Exception {
        Child app = image(release).env("JDK_JAVA_OPTIONS", AGENT).run("App");

        assertThat(app.out().lines()).containsExactly("agent " + agent, "small heap true", "set by command");
    }

    @Test
    void anyOtherFlagBesideTheAgentsOverridesTheCommandLine() throws Exception {
        Child app = image(17).env("_JAVA_OPTIONS", AGENT + " -Dset.by=variable").run("App");

        assertThat(app.out().lines()).containsExactly("agent true", "small heap true", "set by variable");
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void toolsInTheContainerIgnoreTheFlag(int release) throws Exception {
        Child tool = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .env("_JAVA_OPTIONS", "-javaagent:" + Jvm.AGENT_JAR + "=absent.yaml")
                .run("-jar", Jvm.AGENT_JAR.toString(), "--help");

        assertThat(tool.assertSucceeded().out()).contains("check", "attach");
    }

    private static Jvm image(int release) {
        return Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .classPath(classes)
                .env("JAVA_TOOL_OPTIONS", "-Xmx96m -Dset.by=image")
                .options("-Dset.by=command");
    }
}
