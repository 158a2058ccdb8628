package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A WAR that has its own API jar, and uses every kind of fallback and cache, deployed 21 times. */
class TomcatIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void eachDeploymentIsProtectedAndLeavesNothingBehind(int release) throws Exception {
        List<Path> tomcat = Apps.libraries("tomcat-");
        Jvm jvm = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .options("-XX:SoftRefLRUPolicyMSPerMB=0")
                .classPath(Apps.path(Apps.compile("tomcat", folder, tomcat), tomcat));
        if (release > 8) {
            // As Tomcat's start script does, so that it can look for leaks.
            for (String name : List.of("java.lang", "java.io", "java.util", "java.util.concurrent")) {
                jvm.options("--add-opens=java.base/" + name + "=ALL-UNNAMED");
            }
            jvm.options("--add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED");
        }

        Trial trial = Trial.of(jvm, Trial.AGENT, "tomcat.Main", war(tomcat).toString(), "21");

        assertThat(trial.seen()).containsExactly("[method, value, cached, operator, run-1, async, 1999, OPEN]");
        assertThat(trial.out().lines()).containsExactly("[cached worker, own API: true]", "0 loaders are alive");
        assertThat(trial.err()).doesNotContain("leak", "SEVERE", "has been stopped");
    }

    private Path war(List<Path> tomcat) throws IOException {
        Path classes = Apps.compile("war", folder, tomcat, Jvm.API_JAR);
        Files.move(Apps.compile("operator", folder, classes), folder.resolve("fallbacks"));
        Path libraries = Files.createDirectories(folder.resolve("content/WEB-INF/lib"));
        Files.copy(Jvm.API_JAR, libraries.resolve("retrofuse-api.jar"));
        Files.move(classes, libraries.resolveSibling("classes"));
        return Apps.jar(folder.resolve("shop.war"), folder.resolve("content"));
    }
}
