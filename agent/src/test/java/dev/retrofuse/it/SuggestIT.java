package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;
import org.yaml.snakeyaml.Yaml;

/** From an app's files to a config that protects it. */
class SuggestIT {
    private static final String SHOP = """
            package com.acme;

            import java.io.*;
            import java.net.*;
            import java.net.http.*;
            import org.apache.hc.client5.http.classic.methods.HttpGet;
            import org.apache.hc.client5.http.impl.classic.*;

            public class Shop {
                final CloseableHttpClient apache = HttpClients.custom().disableAutomaticRetries().build();
                final HttpClient jdk = HttpClient.newHttpClient();

                int price(String url) throws IOException {
                    return apache.execute(new HttpGet(url), response -> response.getCode());
                }

                int cachedPrice(String url) {
                    return 0;
                }

                int stock(String url) throws IOException, InterruptedException {
                    HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
                    return jdk.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
                }

                int tax(String url) throws IOException {
                    return tax(new URL(url));
                }

                int tax(URL url) throws IOException {
                    return ((HttpURLConnection) url.openConnection()).getResponseCode();
                }

                public static void main(String[] url) throws Exception {
                    Shop shop = new Shop();
                    int calls = Integer.parseInt(url[1]);
                    for (int call = 0; call < 3 * calls; call++) {
                        try {
                            int status = call < calls ? shop.price(url[0]) : call < 2 * calls ? shop.stock(url[0]) : shop.tax(url[0]);
                            System.out.print(status + " ");
                        } catch (IOException e) {
                            System.out.print("refused ");
                            call += calls - 1 - call % calls;
                        }
                        Thread.sleep(10);
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aBootJarIsProtectedWithNoEditButTheMode() throws Exception {
        bootJar();

        String config = command("suggest", "shop.jar").out();

        assertThat(rules(config, "preset"))
                .containsExactly("apache-httpclient-5", "http-url-connection", "jdk-httpclient");
        assertThat(rules(config, "method"))
                .containsExactly("com.acme.Shop#price", "com.acme.Shop#stock", "com.acme.Shop#tax(java.net.URL)");
        assertThat(rules(config, "breaker")).hasSize(6).containsOnly("auto");
        Files.writeString(folder.resolve("suggested.yaml"), config);
        command("check", "suggested.yaml", "--app", "shop.jar");
        Files.writeString(folder.resolve("suggested.yaml"), config.replace("# fallbacks:", "fallbacks:"));
        assertThat(command("check", "suggested.yaml", "--app", "shop.jar").out())
                .contains("method: cachedPrice");

        AtomicInteger requests = new AtomicInteger();
        HttpServer sick = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        sick.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(503, -1);
            exchange.close();
        });
        sick.start();
        try {
            assertThat(shop(config, sick, 60)).isEqualTo("503 ".repeat(180));
            assertThat(requests.getAndSet(0)).isEqualTo(180);

            String answers = shop(config.replace("mode: observe", "mode: enforce"), sick, 1000);
            assertThat(answers).matches("((503 )+refused ){3}");
            assertThat(requests).hasValue(answers.split("503", -1).length - 1);
        } finally {
            sick.stop(0);
        }
    }

    @Test
    void anAppThatCallsNothingGetsAValidEmptyConfigAndIsNotRun() throws Exception {
        Sources.compile(folder.resolve("app"), "public class Quiet { static { Runtime.getRuntime().halt(99); } }");
        for (Path library : libraries()) {
            Files.copy(library, folder.resolve("app").resolve(library.getFileName()));
        }

        String config = command("suggest", "app").out();

        assertThat(config).contains("protect: []", "# - preset: apache-httpclient-5");
        Files.writeString(folder.resolve("suggested.yaml"), config);
        command("check", "suggested.yaml", "--app", "app");
    }

    @Test
    void aRuleThatWouldFailTheCheckIsCommentedOut() throws Exception {
        Path app = Sources.compile(folder.resolve("app"), """
                public class Page extends Servlet {
                    Object render(java.net.URL url) throws Exception { return url.getContent(); }
                }
                """, "public class Servlet { }");
        Files.delete(app.resolve("Servlet.class"));

        String config = command("suggest", "app").out();

        assertThat(rules(config, "method")).isEmpty();
        assertThat(config).contains("# Left out: ", "#   method: Page#render");
        Files.writeString(folder.resolve("suggested.yaml"), config);
        command("check", "suggested.yaml", "--app", "app");
    }

    private void bootJar() throws IOException {
        Path classes = Sources.compile(folder.resolve("classes"), List.of("-cp", Jvm.testClassPath()), SHOP);
        Path jar = folder.resolve("shop.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("com/acme/Shop.class"));
            Files.copy(classes.resolve("com/acme/Shop.class"), out);
        }
        Repackager repackager = new Repackager(jar.toFile());
        repackager.setMainClass("com.acme.Shop");
        repackager.repackage(packed -> {
            for (Path library : libraries()) {
                packed.library(new Library(library.toFile(), LibraryScope.COMPILE));
            }
        });
    }

    private static List<Path> libraries() {
        return Stream.of(Jvm.testClassPath().split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().matches("(httpclient5|httpcore5|slf4j-api).*"))
                .toList();
    }

    /** Calls through each of three clients so many times, or until it is refused. */
    private String shop(String config, HttpServer server, int calls) throws Exception {
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
        return Jvm.in(folder)
                .agent(config)
                .run("-jar", "shop.jar", url, String.valueOf(calls))
                .assertSucceeded()
                .out();
    }

    private Child command(String... arguments) throws Exception {
        return Jvm.in(folder)
                .options("-jar", Jvm.AGENT_JAR.toString())
                .run(arguments)
                .assertSucceeded();
    }

    private static List<Object> rules(String config, String key) {
        Map<String, List<Map<String, Object>>> file = new Yaml().load(config);
        return file.get("protect").stream()
                .map(rule -> rule.get(key))
                .filter(Objects::nonNull)
                .toList();
    }
}
