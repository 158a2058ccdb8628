package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jars as users get them: out of the checkout, built from a clone, and as a Maven dependency. */
class DistributionIT {
    @TempDir
    Path folder;

    @Test
    void theAgentJarShowsTheAppNothingButTheLauncherTheApiAndItsNotices() throws IOException {
        try (JarFile jar = new JarFile(Jvm.AGENT_JAR.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> !name.startsWith("retrofuse-private/")))
                    .contains("dev/retrofuse/CircuitBreaker.class")
                    .allMatch(
                            name -> name.matches(
                                    "META-INF/(MANIFEST.MF|retrofuse/.*)|dev/retrofuse/(internal/|agent/boot/)?[\\w$-]+\\.class"));
            assertThat(jar.stream().map(JarEntry::getName))
                    .noneMatch(name -> name.matches("retrofuse-private/.*\\.class"));
        }
    }

    @Test
    void everyClassIsJava8BytecodeAndTheApiIsSmall() throws IOException {
        try (JarFile jar = new JarFile(Jvm.AGENT_JAR.toFile())) {
            for (JarEntry entry : jar.stream()
                    .filter(each -> each.getName().contains(".class"))
                    .toList()) {
                try (InputStream in = jar.getInputStream(entry)) {
                    assertThat(in.readNBytes(8)[7]).as(entry.getName()).isLessThanOrEqualTo((byte) 52);
                }
            }
        }
        assertThat(Files.size(Jvm.API_JAR)).isLessThan(100_000);
    }

    @Test
    void aCopyOfTheJarProtectsAnApp() throws Exception {
        assertProtects(Files.copy(Jvm.AGENT_JAR, folder.resolve("copy.jar")));
    }

    @Test
    void aCloneBuildsAnAgentThatProtectsAnAppAndAnApiThatAnotherProjectCompilesAgainst() throws Exception {
        String git = Needs.program("git").toString();
        org.junit.jupiter.api.Assumptions.assumeTrue(
                Files.exists(Jvm.CHECKOUT.resolve(".git")), "needs a git checkout to clone");
        run(folder, git, "clone", "--quiet", Jvm.CHECKOUT.toUri().toString(), "clone");
        Path clone = folder.resolve("clone");

        maven(clone, "install", "--projects", "agent", "--also-make", "-DskipTests");

        assertProtects(clone.resolve("agent/target/retrofuse-agent.jar"));
        Path project = Files.createDirectories(folder.resolve("project/src/main/java"))
                .resolve("../../..")
                .normalize();
        Files.writeString(project.resolve("src/main/java/User.java"), """
                class User { boolean ok = dev.retrofuse.BreakerRegistry.global().isAgentRunning(); }""");
        Files.writeString(project.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>example</groupId><artifactId>user</artifactId><version>1</version>
                  <properties><maven.compiler.release>8</maven.compiler.release></properties>
                  <dependencies>
                    <dependency><groupId>dev.retrofuse</groupId><artifactId>retrofuse-api</artifactId><version>0.1.0</version></dependency>
                  </dependencies>
                </project>
                """);
        maven(project, "org.apache.maven.plugins:maven-compiler-plugin:3.16.0:compile");
        assertThat(project.resolve("target/classes/User.class")).exists();
    }

    private void assertProtects(Path agentJar) throws Exception {
        Files.writeString(folder.resolve("retrofuse.yaml"), StartingIT.CONFIG);
        Child app = Jvm.in(folder)
                .classPath(Sources.compile(folder.resolve("classes"), StartingIT.APP))
                .options("-javaagent:" + agentJar + "=retrofuse.yaml")
                .run("App");
        assertThat(app.out().lines()).containsExactly("fallback");
    }

    private void maven(Path project, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "-Dmaven.repo.local=" + repository()));
        command.addAll(List.of(arguments));
        run(project, command.toArray(String[]::new));
    }

    /** The user's own repository, by links, except for our group: the test installs nothing of ours there. */
    private Path repository() throws IOException {
        Path repository = folder.resolve("repository");
        if (!Files.exists(repository)) {
            Files.createDirectories(repository);
            try (Stream<Path> groups = Files.list(Path.of(System.getProperty("local.repository")))) {
                for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
                    Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
                }
            }
        }
        return repository;
    }

    private static void run(Path where, String... command) throws Exception {
        Child.start(List.of(command), where, Map.of()).awaitExit().assertSucceeded();
    }
}
