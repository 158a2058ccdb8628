package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each Java release, a runtime cut to the bone, and virtual threads. */
class JvmsIT {
    private static final String PROTECTED =
            "[private, proxy, default, generic, inherited, failed, abandon, async, jdk]";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {8, 11, 17, 21, 25})
    void everyShapeIsProtectedAndTheJvmWarnsOfNothing(int release) throws Exception {
        Jvm jvm = Jvm.in(folder).jdk(Needs.jdk(release)).classPath(Apps.compile("tour", folder));

        Trial trial = Trial.of(jvm, Trial.AGENT, "tour.Main", "jmx").withoutWarnings();

        assertThat(trial.seen()).containsExactly(PROTECTED, "8 rules in JMX");
        assertThat(trial.exitStatus()).isZero();
    }

    /** The weaver itself uses such classes, some for the first time while it is being asked about them. */
    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void wideRulesOnTheJdksOwnTypesBreakNothing(int release) throws Exception {
        Jvm jvm = Jvm.in(folder).jdk(Needs.jdk(release)).classPath(Apps.compile("tour", folder));
        Files.writeString(folder.resolve("retrofuse.yaml"), """
                  - name: wide
                    mode: observe
                    method:
                      - java.util.Enumeration#*
                      - java.security.PrivilegedExceptionAction#run
                      - java.io.Closeable#close
                      - java.net.URLConnection#*
                      - java.util.concurrent.Future#get
                """, StandardOpenOption.APPEND);

        Trial trial = Trial.of(jvm, Trial.AGENT, "tour.Main", "jmx");

        assertThat(trial.seen()).containsExactly(PROTECTED, "9 rules in JMX");
    }

    @Test
    void withOnlyTheBaseAndInstrumentModulesJmxIsOffAndTheRestWorks() throws Exception {
        Jvm jvm = Jvm.in(folder)
                .options("--limit-modules", "java.base,java.instrument")
                .classPath(Apps.compile("tour", folder));

        Trial trial = Trial.of(jvm, Trial.AGENT, "tour.Main").withoutWarnings();

        assertThat(trial.seen()).containsExactly(PROTECTED);
        assertThat(trial.err()).contains("no java.management module, so JMX is off");
    }

    /** On Java 21 a monitor still pins. */
    @Test
    void noWaitInOrAroundACallPinsAVirtualThread() throws Exception {
        Jvm jvm = Jvm.in(folder)
                .jdk(Needs.jdk(21))
                .options("-Djdk.tracePinnedThreads=full")
                .options("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1")
                .classPath(Apps.compile("virtual", folder));

        Trial trial = Trial.of(jvm, Trial.AGENT, "virtual.Main").withoutWarnings();

        assertThat(trial.out().lines()).containsExactly("[met]", "[met]", "[woke]", "[woke]", "[woke]");
        assertThat(trial.seen()).containsExactly("[spare met]");
    }
}
