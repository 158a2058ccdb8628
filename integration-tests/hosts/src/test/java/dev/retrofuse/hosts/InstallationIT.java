package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever the jar is put, and whatever the JVM inherits. */
class InstallationIT {
    private static final String PROTECTED = "1.5 true INVOICE";

    @TempDir
    static Path folder;

    private static Path app;
    private static Path olderJar;

    @BeforeAll
    static void install() throws IOException {
        app = Apps.compile("small", folder);
        Path tools = Files.createDirectory(folder.resolve("our tools + 100% more"));
        olderJar = Files.copy(Jvm.AGENT_JAR, tools.resolve("retrofuse-agent.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(olderJar)) {
            Path manifest = jar.getPath("META-INF/MANIFEST.MF");
            Files.writeString(
                    manifest, Files.readString(manifest).replaceAll("(Implementation-Version: ).*", "$10.0.1-older"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void theJarMayBeRenamedBesideAnOlderCopyUnderAPathWithSpaces(int release) throws Exception {
        Path renamed = Files.copy(Jvm.AGENT_JAR, olderJar.resolveSibling("fuse " + release + ".jar"));

        Trial trial = protects(jvm().jdk(Needs.jdk(release)), Trial.flag(renamed), "small.Main");

        assertThat(trial.withoutWarnings().err()).contains("INFO version").doesNotContain("0.0.1-older");
    }

    @Test
    void theJarMayBeASymbolicLink() throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("current.jar"), Jvm.AGENT_JAR);

        protects(jvm(), Trial.flag(link), "small.Main").withoutWarnings();
    }

    @Test
    void ofSeveralFlagsTheFirstRunsAndTheOthersSaySo() throws Exception {
        Trial trial = protects(jvm(), Trial.AGENT, Trial.AGENT, Trial.flag(olderJar), "small.Main");

        assertThat(trial.warnings()).hasSize(2).allMatch(line -> line.contains("given twice"));
        assertThat(trial.err()).containsOnlyOnce("INFO version").doesNotContain("0.0.1-older");
    }

    @Test
    void aCopyOnTheAppsClassPathRunsInsteadAndTheLogGivesItsVersion() throws Exception {
        Trial trial = protects(Jvm.in(folder).classPath(app, olderJar), Trial.AGENT, "small.Main");

        assertThat(trial.err()).contains("INFO version 0.0.1-older");
    }

    @Test
    void noTempFolderIsNeeded() throws Exception {
        // Permissions do not stop root, but nobody can write below a file.
        Path impossible = folder.resolve("retrofuse.yaml/tmp");

        protects(jvm().options("-Djava.io.tmpdir=" + impossible), Trial.AGENT, "small.Main")
                .withoutWarnings();
    }

    @ParameterizedTest
    @CsvSource({"8, tr, TR, ISO-8859-9", "17, ar, EG, US-ASCII", "25, de, DE, UTF-16"})
    void theDefaultLocaleAndCharsetDoNotMatter(int release, String language, String country, String charset)
            throws Exception {
        Jvm jvm = jvm().jdk(Needs.jdk(release))
                .env("LC_ALL", "C")
                .env("RETROFUSE_LOG_LEVEL", "info")
                .options("-Duser.language=" + language, "-Duser.country=" + country, "-Dfile.encoding=" + charset);

        protects(jvm, Trial.AGENT, "small.Main").withoutWarnings();
    }

    @Test
    void theFlagMayComeFromTheEnvironment() throws Exception {
        Child run = jvm().env("JAVA_TOOL_OPTIONS", Trial.AGENT).run("small.Main");

        assertThat(run.err()).contains("seen " + PROTECTED);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void toolsThatInheritTheFlagRunAsIfItWereNotThere(int release, @TempDir Path withoutConfig) throws Exception {
        for (String command : List.of("keytool -help", "jps -help", "jcmd -h", "javac -version")) {
            List<String> words = List.of(command.split(" "));
            List<String> tool =
                    List.of(Needs.jdk(release).resolve("bin/" + words.get(0)).toString(), words.get(1));

            Child without = Child.start(tool, withoutConfig, Map.of()).awaitExit();
            Child with = Child.start(tool, withoutConfig, Map.of("JAVA_TOOL_OPTIONS", Trial.AGENT))
                    .awaitExit();

            assertThat(with.toString().replaceFirst("Picked up .*\\R", "")).isEqualTo(without.toString());
            assertThat(with.exitStatus()).isEqualTo(without.exitStatus());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void theAgentsOwnCommandLineIgnoresAnInheritedFlag(int release, @TempDir Path withoutConfig) throws Exception {
        Child run = Jvm.in(withoutConfig)
                .jdk(Needs.jdk(release))
                .env("JAVA_TOOL_OPTIONS", Trial.AGENT)
                .run("-jar", Jvm.AGENT_JAR.toString(), "--help");

        assertThat(run.assertSucceeded().out()).contains("check", "attach");
    }

    private static Jvm jvm() {
        return Jvm.in(folder).classPath(app);
    }

    private static Trial protects(Jvm jvm, String... command) throws Exception {
        Trial trial = Trial.of(jvm, command);
        assertThat(trial.seen()).as(trial.err()).containsExactly(PROTECTED);
        assertThat(trial.exitStatus()).isEqualTo(7);
        return trial;
    }
}
