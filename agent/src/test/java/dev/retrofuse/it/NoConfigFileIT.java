package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code auto} in place of a file, on an app that has only one of the presets' libraries. */
class NoConfigFileIT {
    private static final String FLAG = "-javaagent:" + Jvm.AGENT_JAR + "=auto";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    static Path shared;

    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compileTheApp() throws IOException {
        classes = Sources.compile(shared.resolve("classes"), """
                import java.io.IOException;
                import java.lang.management.ManagementFactory;
                import java.net.URL;
                import java.util.*;
                import javax.management.*;

                public class Shop {
                    public static void main(String[] none) throws Exception {
                        System.out.println("ready");
                        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
                            System.out.println(answer(in.nextLine().split(" ")));
                        }
                    }

                    static Object answer(String[] words) throws Exception {
                        if (words[0].equals("get")) {
                            try {
                                return new URL(words[1]).openStream().read();
                            } catch (IOException e) {
                                return (e.getCause() == null ? e : e.getCause()).getClass().getSimpleName();
                            }
                        }
                        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
                        ObjectName name = new ObjectName("dev.retrofuse:" + words[1]);
                        switch (words[0]) {
                            case "list": return new TreeSet<>(server.queryNames(name, null));
                            case "read": return server.getAttribute(name, words[2]);
                            default: return server.invoke(name, words[2], null, null);
                        }
                    }
                }
                """);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void theFlagAloneSparesADeadHostAndSaysWhy(int release) throws Exception {
        String host = "127.0.0.1:" + Ports.unused();
        String breaker = "http-url-connection[" + host + "]";
        try (Child shop = shop(Jvm.in(folder).jdk(Needs.jdk(release)).options(FLAG))) {
            assertThat(shop.ask("list *")).isEqualTo("[dev.retrofuse:type=Agent]");

            callUntilRefused(shop, host);

            String why = "refusing all but probes: \\d+ failures in a row";
            String bean = "read type=CircuitBreaker,name=\"" + breaker + "\" ";
            await().atMost(PATIENCE).until(() -> shop.ask("list *").contains(breaker));
            assertThat(shop.ask(bean + "Explanation")).matches(why);
            assertThat(shop.ask(bean + "RunningCalls")).isEqualTo("0");
            assertThat(shop.ask(bean + "UsualLatencyMillis")).isEqualTo("null");
            assertThat(shop.ask(bean + "Threshold")).isEqualTo("null");
            assertThat(shop.ask("list type=Rule,*")).isEqualTo("[dev.retrofuse:type=Rule,name=http-url-connection]");
            assertThat(command("status", String.valueOf(shop.pid())).out())
                    .contains(" with auto at ", "rule http-url-connection: ACTIVE")
                    .containsPattern("\\] +0 +0 +" + why)
                    .doesNotContain("hikari", "WAITING");
            assertThat(shop.finish().err().lines().filter(line -> line.contains(" WARN ")))
                    .singleElement()
                    .asString()
                    .contains(breaker + ": CLOSED -> OPEN", "failures in a row");
        }
    }

    @Test
    void attachingNeedsNoFileEither() throws Exception {
        Files.createDirectory(folder.resolve("auto"));
        try (Child shop = shop(Jvm.in(folder))) {
            String pid = String.valueOf(shop.pid());

            assertThat(command("attach", pid, "auto").out()).contains("nothing is protected yet");

            shop.ask("run type=Agent reload");
            assertThat(shop.ask("read type=Agent LastReloadError")).isEqualTo("null");
            callUntilRefused(shop, "127.0.0.1:" + Ports.unused());
        }
    }

    @Test
    void aFileNamedAutoWinsAndItsLossChangesNothing() throws Exception {
        Path file = Files.writeString(folder.resolve("auto"), "protect: [{name: own, method: Shop#answer}]");
        try (Child shop = shop(Jvm.in(folder).options(FLAG))) {
            assertThat(shop.ask("read type=Agent ConfigPath"))
                    .isEqualTo(file.toRealPath().toString());

            Files.delete(file);

            shop.awaitLog("auto was not reloaded");
            assertThat(shop.ask("list type=Rule,*")).isEqualTo("[dev.retrofuse:type=Rule,name=own]");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void checkPassesWithoutAWordAndPrintsAConfigThatDoesToo(int release) throws Exception {
        Path jdk = Needs.jdk(release);
        Child check = command(jdk, "check", "auto", "--app", classes.toString());

        assertThat(check.err()).isEmpty();
        assertThat(check.out())
                .contains("auto: true", "# rule http-url-connection matches ")
                .doesNotContain("threshold", "# rule hikari");
        Files.writeString(folder.resolve("printed.yaml"), check.out());
        assertThat(command(jdk, "check", "printed.yaml", "--app", classes.toString())
                        .err())
                .isEmpty();
    }

    private static void callUntilRefused(Child shop, String host) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> shop.ask("get http://" + host).equals("CircuitOpenException"));
    }

    private static Child shop(Jvm jvm) throws IOException {
        return jvm.classPath(classes).start("Shop").awaitOutput("ready");
    }

    private Child command(String... arguments) throws Exception {
        return command(Jvm.THIS_JDK, arguments);
    }

    private Child command(Path jdk, String... arguments) throws Exception {
        return Jvm.in(folder)
                .jdk(jdk)
                .options("-jar", Jvm.AGENT_JAR.toString())
                .run(arguments)
                .assertSucceeded();
    }
}
