package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent that has a valid config and still cannot install itself. */
class FailedStartIT {
    private static final String CONFIG = "protect: [{method: App#fetch, fallbacks: [value: fallback]}]";

    @TempDir
    static Path shared;

    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        classes = Sources.compile(shared.resolve("classes"), StartingIT.APP, """
                /** Fails the last step of the start, when the app is woven and the port and MBeans are there. */
                public class NoHooks extends SecurityManager {
                    boolean counting;

                    public void checkPermission(java.security.Permission wanted) {
                        if (wanted.getName().equals("shutdownHooks") && !counting) {
                            counting = true;
                            try {
                                System.err.println("had MBeans: " + !Server.answer("mbeans").equals(0));
                            } catch (Exception e) {
                                throw new AssertionError(e);
                            }
                            counting = false;
                            throw new SecurityException("no hooks");
                        }
                    }
                }
                """, """
                import java.io.*;
                import java.net.*;

                public class Server {
                    public static void main(String[] none) throws Exception {
                        System.setSecurityManager(null);
                        System.out.println("ready");
                        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
                        for (String line; (line = in.readLine()) != null; ) {
                            if (line.equals("fetch")) App.main(none);
                            else System.out.println(answer(line));
                        }
                    }

                    static Object answer(String question) throws Exception {
                        if (question.equals("threads")) {
                            return Thread.getAllStackTraces().keySet().stream()
                                    .filter(thread -> thread.getName().matches("(retrofuse|HTTP).*")).count();
                        } else if (question.equals("mbeans")) {
                            return java.lang.management.ManagementFactory.getPlatformMBeanServer()
                                    .queryNames(new javax.management.ObjectName("dev.retrofuse:*"), null).size();
                        }
                        new ServerSocket(Integer.parseInt(question), 1, InetAddress.getLoopbackAddress()).close();
                        return "free";
                    }
                }
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Entrance", "ApiService", "weave/Transformer"})
    void aDamagedJarFollowsOnError(String lostClass) throws Exception {
        Path damaged = Files.copy(Jvm.AGENT_JAR, folder.resolve("damaged.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(damaged)) {
            Files.delete(jar.getPath("retrofuse-private/dev/retrofuse/agent/" + lostClass + ".classdata"));
        }
        Files.writeString(folder.resolve("retrofuse.yaml"), CONFIG);
        Jvm jvm = Jvm.in(folder).classPath(classes).options("-javaagent:damaged.jar=retrofuse.yaml");

        Child stopped = jvm.run("App");
        assertThat(stopped.exitStatus()).isEqualTo(2);
        assertThat(stopped.out()).isEmpty();
        assertThat(stopped.err()).contains("could not install itself", lostClass.replace('/', '.'));

        Child warned = jvm.options("-Dretrofuse.on-error=warn").run("App").assertSucceeded();
        assertThat(warned.out().lines()).containsExactly("unprotected");
        assertThat(warned.err()).contains("could not install itself", "UNPROTECTED");
    }

    @Test
    void aLateFailureLeavesNothingBehindAndALaterAttachWorks() throws Exception {
        try (Child server = Jvm.in(folder)
                .jdk(Needs.jdk(17))
                .classPath(classes)
                .options("-Djava.security.manager=NoHooks", "-Dretrofuse.on-error=warn")
                .agent(CONFIG + "\nhttp: {port: 0}")
                .start("Server")
                .awaitOutput("ready")) {
            assertThat(server.err()).containsSubsequence("dashboard at", "had MBeans: true", "no hooks", "UNPROTECTED");
            String port = server.err().replaceFirst("(?s).*dashboard at http://127.0.0.1:(\\d+).*", "$1");

            assertThat(server.ask("fetch")).isEqualTo("unprotected");
            assertThat(server.ask("mbeans")).isEqualTo("0");
            assertThat(server.ask(port)).isEqualTo("free");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> server.ask("threads").equals("0"));

            Jvm.in(folder)
                    .run("-jar", Jvm.AGENT_JAR.toString(), "attach", String.valueOf(server.pid()), "retrofuse.yaml")
                    .assertSucceeded();
            assertThat(server.ask("fetch")).isEqualTo("fallback");
            assertThat(server.ask("mbeans")).isNotEqualTo("0");
        }
    }

    @Test
    void aSecurityManagerThatHidesOnErrorLeavesTheAppRunning() throws Exception {
        Child app = Jvm.in(folder)
                .jdk(Needs.jdk(17))
                .classPath(classes)
                .options("-Djava.security.manager")
                .agent(CONFIG)
                .run("App");

        assertThat(app.assertSucceeded().out().lines()).containsExactly("unprotected");
        assertThat(app.err()).contains("does not let the agent follow on-error", "UNPROTECTED");
    }
}
