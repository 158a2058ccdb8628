package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the operator is told of rules that protected nothing. */
class ExitReportIT {
    @TempDir
    Path folder;

    @Test
    void rulesThatNeverMatchedAreNamedAtExit() throws Exception {
        Child run = Jvm.in(folder)
                .classPath(Apps.compile("small", folder))
                .agent("""
                        protect:
                          - method: small.Main#fetch
                          - method: small.Mian#fetch
                          - {method: small.Unused#fetch, mode: off}
                        """)
                .run("small.Main");

        assertThat(run.err().lines().filter(line -> line.contains("never matched")))
                .singleElement()
                .asString()
                .contains("WARN rule Mian.fetch");
    }

    @Test
    void aRuleOnAConstructorIsRefusedBeforeTheAppStarts() throws Exception {
        Child run =
                Jvm.in(folder).agent("protect: [method: 'small.Main#<init>']").run("small.Main");

        assertThat(run.exitStatus()).isEqualTo(2);
        assertThat(run.err()).contains("retrofuse.yaml:1", "constructor");
    }
}
