package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other agents, other copies of our libraries, and apps that set up the JDK's singletons late. */
class NeighboursIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void openTelemetryAndJacocoWorkBesideItInEitherOrder(boolean oursFirst) throws Exception {
        Path classes = Apps.compile("traced", folder);
        Jvm jvm = Jvm.in(folder)
                .classPath(classes)
                .options("-Dotel.instrumentation.methods.include=traced.Prices[fetch]");
        // OpenTelemetry is to talk to nobody.
        for (String signal : List.of("traces", "metrics", "logs")) {
            jvm.options("-Dotel." + signal + ".exporter=none");
        }
        for (String cloud : List.of("aws", "gcp", "azure")) {
            jvm.options("-Dotel.resource.providers." + cloud + ".enabled=false");
        }
        Path others = Apps.BUILT.resolve("other-agents");
        String telemetry = "-javaagent:" + others.resolve("opentelemetry-javaagent.jar");
        String coverage = "-javaagent:" + others.resolve("org.jacoco.agent-runtime.jar") + "=append=false";

        Trial trial = oursFirst
                ? Trial.of(jvm, Trial.AGENT, coverage, telemetry, "traced.Main")
                : Trial.of(jvm, coverage, telemetry, Trial.AGENT, "traced.Main");

        assertThat(trial.out().lines()).containsExactly("in a span: true");
        assertThat(trial.seen()).containsExactly("spare after 2 runs");
        assertThat(coveredMethods(classes.resolve("traced/Prices.class"))).contains("fetch", "spare");
        assertThat(trial.err()).doesNotContain("$jacoco");
    }

    @Test
    void anAppKeepsItsOlderLibrariesAndTheirSettingsDoNotSteerOurs() throws Exception {
        List<Path> older = Apps.filesIn(Apps.BUILT.resolve("older-libraries"));
        Files.createDirectory(folder.resolve("dump"));
        Jvm jvm = Jvm.in(folder)
                .classPath(Apps.path(Apps.compile("libraries", folder, older), older))
                .options("-Dorg.slf4j.simpleLogger.logFile=System.out", "-Dslf4j.provider=absent.Provider")
                .options("-Dorg.slf4j.simpleLogger.defaultLogLevel=trace")
                .options(
                        "-Dnet.bytebuddy.dump=dump",
                        "-Dnet.bytebuddy.naming=absent",
                        "-Dnet.bytebuddy.processor=absent")
                .options("-Dcom.fasterxml.jackson.core.util.BufferRecyclers.trackReusableBuffers=true");

        Trial trial = Trial.of(jvm, Trial.AGENT, "libraries.Main").withoutWarnings();

        assertThat(trial.out()).contains("DEBUG app - Jackson 2.9.10 read [1, 2]");
        assertThat(trial.seen()).containsExactly("{\"amount\":3}");
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void anAppMayChooseItsLogManagerAndMBeanServerSecondsIntoMain(int release) throws Exception {
        Jvm jvm = Jvm.in(folder).jdk(Needs.jdk(release)).classPath(Apps.compile("late", folder));

        Trial trial = Trial.of(jvm, Trial.AGENT, "late.Main");

        assertThat(trial.out().lines()).containsExactly("OwnLogManager own");
        assertThat(trial.seen()).containsExactly("[spare]", "OPEN");
    }

    private List<String> coveredMethods(Path classFile) throws IOException {
        ExecFileLoader recorded = new ExecFileLoader();
        recorded.load(folder.resolve("jacoco.exec").toFile());
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(recorded.getExecutionDataStore(), coverage).analyzeAll(classFile.toFile());
        return coverage.getClasses().stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getMethodCounter().getCoveredCount() > 0)
                .map(IMethodCoverage::getName)
                .toList();
    }
}
