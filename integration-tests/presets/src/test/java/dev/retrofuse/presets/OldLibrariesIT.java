package dev.retrofuse.presets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Sources;
import dev.retrofuse.testing.Web;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On an old version of its library, a preset either works or stays off as a whole. */
class OldLibrariesIT {
    private static final Path OLD = Jvm.CHECKOUT.resolve("integration-tests/presets/target/old-libraries");
    private static final String OLD_SPRING = withOld("spring-core", "spring-beans", "spring-web", "spring-webflux");

    /** Makes seven calls, two more than open a breaker, and prints how the last one ended. */
    private static final String CALLS = """
            public class Calls {
                public static void make(java.util.concurrent.Callable<?> call) {
                    String last = "";
                    for (int i = 0; i < 7; i++) {
                        try {
                            last = String.valueOf(call.call());
                        } catch (Exception e) {
                            Throwable root = e;
                            while (root.getCause() != null) root = root.getCause();
                            boolean rejected = root.getClass().getSimpleName().equals("CircuitOpenException");
                            last = (rejected ? "rejected with " : "failed with ") + e.getClass().getSimpleName();
                        }
                    }
                    System.out.println(last);
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void checkNamesEachPresetThatDoesNotFitAndWhatItLacks() throws Exception {
        Files.writeString(folder.resolve("retrofuse.yaml"), """
                protect: [preset: jedis, preset: hikari, preset: apache-httpclient-4, preset: grpc, preset: spring-webclient]
                """);

        Child check = Jvm.in(folder)
                .run("-jar", Jvm.AGENT_JAR.toString(), "check", "retrofuse.yaml", "--app", OLD.toString());

        assertThat(check.exitStatus()).as("%s", check).isEqualTo(1);
        assertThat(check.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("jedis: it stays off", "Jedis 2.9", "#executeCommand"),
                        line -> assertThat(line).contains("hikari: it stays off", "#getHikariPoolMXBean"),
                        line -> assertThat(line).contains("httpclient-4: it stays off", "CloseableHttpClient"),
                        line -> assertThat(line).contains("grpc: it stays off", "#getServiceName"),
                        line -> assertThat(line).contains("webclient: it stays off", "#rawStatusCode"),
                        line -> assertThat(line).endsWith("5 errors"));
    }

    @Test
    void underAllTheyAreOnlyWarnings() throws Exception {
        Child check = Jvm.in(folder)
                .run("-jar", Jvm.AGENT_JAR.toString(), "check", "auto", "--app", OLD.toString())
                .assertSucceeded();

        assertThat(check.err().lines())
                .filteredOn(line -> line.contains("it stays off"))
                .hasSize(6)
                .allMatch(line -> line.contains(": warning: "));
        assertThat(check.err()).doesNotContain("apache-httpclient-5");
    }

    @Test
    void anOldJedisIsLeftAloneWhileANewerOneInAnotherLoaderIsProtected() throws Exception {
        String oldJedis = withOld("jedis");
        Path client = Sources.compile(folder.resolve("client"), List.of("-cp", oldJedis), CALLS, """
                public class Client {
                    public static void run(int port) {
                        Calls.make(() -> new redis.clients.jedis.Jedis("127.0.0.1", port).get("k"));
                    }
                }
                """);
        Path server = Sources.compile(folder.resolve("server"), """
                import java.io.File;
                import java.net.*;
                import java.util.*;
                public class Server {
                    public static void main(String[] arguments) throws Exception {
                        for (int app = 1; app < arguments.length; app++) {
                            List<URL> jars = new ArrayList<>();
                            for (String jar : arguments[app].split(File.pathSeparator)) jars.add(new File(jar).toURI().toURL());
                            new URLClassLoader(jars.toArray(new URL[0])).loadClass("Client")
                                    .getMethod("run", int.class).invoke(null, Integer.parseInt(arguments[0]));
                        }
                    }
                }
                """);

        Child run = Jvm.in(folder)
                .agent("protect: [preset: jedis]")
                .classPath(server)
                .run(
                        "Server",
                        String.valueOf(Ports.unused()),
                        client + File.pathSeparator + oldJedis,
                        client + File.pathSeparator + Jvm.testClassPath())
                .assertSucceeded();

        assertThat(run.out().lines())
                .containsExactly("failed with JedisConnectionException", "rejected with JedisConnectionException");
        assertThat(warnings(run)).singleElement().asString().contains("rule jedis: it stays off");
    }

    @Test
    void aVersionThatHasNoneOfThePresetsClassesIsReportedToo() throws Exception {
        Child run = calls("apache-httpclient-4", withOld("httpclient"), Ports.unused(), """
                new org.apache.http.impl.client.DefaultHttpClient().execute(new org.apache.http.client.methods.HttpGet(url))
                """);

        assertThat(run.out().lines()).containsExactly("failed with HttpHostConnectException");
        assertThat(warnings(run)).anyMatch(line -> line.contains("it stays off: it is for Apache HttpClient 4.3"));
    }

    @Test
    void webClientOfSpring50IsLeftAlone() throws Exception {
        Child run = calls("spring-webclient", OLD_SPRING, Ports.unused(), """
                org.springframework.web.reactive.function.client.WebClient.builder()
                        .clientConnector((method, uri, request) -> reactor.core.publisher.Mono.error(new IllegalStateException()))
                        .build().get().uri(url).exchange().block()
                """);

        assertThat(run.out().lines()).containsExactly("failed with IllegalStateException");
        assertThat(warnings(run)).anyMatch(line -> line.contains("it stays off: it is for Spring 5.1"));
        assertThat(run.err()).doesNotContain(" protects ");
    }

    @Test
    void springRestGuardsAnOldRestTemplateAndNotItsAsyncTwin() throws Exception {
        try (Web web = new Web()) {
            web.status = 503;
            Child run = calls(
                    "spring-rest",
                    OLD_SPRING,
                    web.uri().getPort(),
                    "new org.springframework.web.client.AsyncRestTemplate().getForEntity(url, String.class).get()",
                    "new org.springframework.web.client.RestTemplate().getForEntity(url, String.class)");

            assertThat(run.out().lines())
                    .containsExactly("failed with ExecutionException", "rejected with ResourceAccessException");
            assertThat(web.requests).hasValue(7 + 5);
        }
    }

    /** @param expressions each is one call to {@code url}, a loopback address with this port */
    private Child calls(String preset, String classPath, int port, String... expressions) throws Exception {
        String main = "public class Main { public static void main(String[] arguments) { String url = arguments[0];"
                + Stream.of(expressions)
                        .map(call -> "Calls.make(() -> " + call + ");")
                        .collect(Collectors.joining())
                + "System.exit(0); } }";
        Path classes = Sources.compile(folder.resolve("classes"), List.of("-cp", classPath), CALLS, main);
        return Jvm.in(folder)
                .agent("protect: [preset: " + preset + "]")
                .classPath(classes, classPath)
                .run("Main", "http://127.0.0.1:" + port + "/")
                .assertSucceeded();
    }

    /** These old jars in place of today's, and the rest of the tests' class path for what they depend on. */
    private static String withOld(String... artifacts) {
        List<String> entries = new ArrayList<>(List.of(Jvm.testClassPath().split(File.pathSeparator)));
        // Spring has its own copy, and complains of this one on stdout.
        entries.removeIf(entry -> entry.contains("commons-logging"));
        for (String artifact : artifacts) {
            entries.removeIf(entry -> Path.of(entry).getFileName().toString().matches(artifact + "-[0-9].*"));
            entries.add(0, OLD.resolve(artifact + ".jar").toString());
        }
        return String.join(File.pathSeparator, entries);
    }

    private static List<String> warnings(Child run) {
        return run.err()
                .lines()
                .filter(line -> line.contains(" retrofuse WARN rule "))
                .toList();
    }
}
