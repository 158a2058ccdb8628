package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hosts that hide packages: the module path, and OSGi. */
class ModulesIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void aNamedModuleIsProtectedInAHiddenPackageAndGainsNoAccess(int release) throws Exception {
        Path module = Apps.compile("modular", folder, List.of("--release", "17", "-p", Jvm.API_JAR.toString()));
        Jvm jvm = Jvm.in(folder).jdk(Needs.jdk(release)).options("-p", Apps.path(module, Jvm.API_JAR));

        // Its stdout lists the packages that are open or exported to it, and to the class path.
        Trial trial = Trial.of(jvm, Trial.AGENT, "-m", "modular/modular.Main");

        assertThat(trial.seen())
                .containsExactly(
                        "spare eu", "quote 3", "the outage", "once is open, by an API in a named module: true", "OPEN");
        assertThat(trial.out()).contains("java.lang.invoke").doesNotContain("jdk.internal.misc");
    }

    @Test
    void aFelixBundleIsProtectedWithNoChangeToItsImportsOrBootDelegation() throws Exception {
        List<Path> felix = Apps.libraries("org.apache.felix.framework");
        Apps.jar(
                folder.resolve("bundle.jar"),
                Apps.compile("bundle", folder, felix),
                "Bundle-ManifestVersion: 2",
                "Bundle-SymbolicName: prices",
                "Bundle-Activator: bundle.Activator",
                "Import-Package: org.osgi.framework");
        Jvm jvm = Jvm.in(folder).classPath(Apps.path(Apps.compile("felix", folder, felix), felix));

        Trial trial = Trial.of(jvm, Trial.AGENT, "felix.Main", "bundle.jar").withoutWarnings();

        assertThat(trial.seen()).containsExactly("spare 3");
    }
}
