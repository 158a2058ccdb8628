package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A reload that fails for a reason other than the config. */
class ReloadFaultIT {
    private static final String APP = """
            import javax.management.*;

            public class App {
                public static void main(String[] arguments) throws Exception {
                    MBeanServer server = java.lang.management.ManagementFactory.getPlatformMBeanServer();
                    ObjectName agent = new ObjectName("dev.retrofuse:type=Agent");
                    while (!server.isRegistered(agent)) Thread.yield();
                    System.setSecurityManager(new SecurityManager() {
                        public void checkPermission(java.security.Permission wanted) {
                            if (wanted.getName().endsWith("retrofuse.yaml")) throw new SecurityException("not now");
                        }
                    });
                    for (int attempt = 0; attempt < 2; attempt++) {
                        try {
                            server.invoke(agent, "reload", null, null);
                        } catch (JMException | JMRuntimeException refused) {}
                        System.out.println(server.getAttribute(agent, "LastReloadError"));
                        System.setSecurityManager(null);
                    }
                }
            }
            """;

    @Test
    void isReportedUntilOneSucceeds(@TempDir Path folder) throws Exception {
        Child app = Jvm.in(folder)
                .jdk(Needs.jdk(8))
                .classPath(Sources.compile(folder.resolve("app"), APP))
                .agent("protect: []")
                .run("App")
                .assertSucceeded();

        assertThat(app.out()).containsSubsequence("cut the reload short", "null");
        assertThat(app.err()).contains("fault while reloading the config", "not now");
    }
}
