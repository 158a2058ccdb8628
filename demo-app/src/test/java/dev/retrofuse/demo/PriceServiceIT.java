package dev.retrofuse.demo;

import static java.net.http.HttpRequest.BodyPublishers.ofString;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged service, with the demo's own config. */
class PriceServiceIT {
    private static final Path DEMO_JAR = Jvm.CHECKOUT.resolve("demo-app/target/demo-app.jar");
    private static final String FLAG = "-javaagent:" + Jvm.AGENT_JAR + "=" + Jvm.CHECKOUT.resolve("config/demo.yaml");
    private static final String SALE_PRICE = "<td>{product}</td>...<td class=\"sale\">{price}</td>";

    private final HttpClient http = HttpClient.newHttpClient();

    @TempDir
    Path folder;

    private Child service;

    @AfterEach
    void stop() {
        if (service != null) {
            service.close();
        }
    }

    @Test
    void aTemplateSavedByTheAdminServesTheVeryNextFallback() throws Exception {
        start(Jvm.in(folder).options(FLAG));
        send("upstream", "POST", "/fail", "");
        assertThat(price("kettle", "a")).isEqualTo("kettle 25.00 (catalog)");

        assertThat(send("service", "PUT", "/admin/template", SALE_PRICE)).isEqualTo("saved");

        assertThat(price("kettle", "b")).isEqualTo("kettle 19.00 (catalog)");
        assertThat(send("service", "PUT", "/admin/template", "nonsense")).contains("must contain {price}");
        assertThat(folder.resolve("template.txt")).hasContent(SALE_PRICE);
    }

    @Test
    void aRepeatedIdempotencyKeyGetsTheFirstAnswerWithoutAnotherCall() throws Exception {
        start(Jvm.in(folder).options(FLAG));

        assertThat(price("kettle", "a")).isEqualTo("kettle 21.01 (live)");
        assertThat(price("kettle", "a")).isEqualTo("kettle 21.01 (live)");
        assertThat(price("kettle", "b")).isEqualTo("kettle 21.02 (live)");
        assertThat(price("teapot", "a")).isEqualTo("teapot 21.03 (live)");
        assertThat(send("upstream", "GET", "/calls", "")).isEqualTo("3");
    }

    @Test
    void theStateEndpointShowsTheAgentsBreakersOnJava8() throws Exception {
        start(Jvm.in(folder).jdk(Needs.jdk(8)).options(FLAG));
        assertThat(price("anvil", "unknown")).contains("no product anvil");
        assertThat(send("service", "GET", "/breakers", "")).contains("upstream CLOSED (1 succeeded, 0 failed");

        send("upstream", "POST", "/fail", "");
        for (int request = 0; request < 5; request++) {
            price("kettle", "key" + request);
        }

        assertThat(send("service", "GET", "/breakers", ""))
                .containsPattern("upstream (HALF_)?OPEN \\(1 succeeded, 5 failed")
                .contains("prices.fallback-1 CLOSED (5 succeeded");
    }

    @Test
    void withoutTheAgentNothingProtectsIt() throws Exception {
        start(Jvm.in(folder));
        assertThat(price("kettle", "a")).isNotEqualTo(price("kettle", "a"));

        send("upstream", "POST", "/fail", "");

        assertThat(price("kettle", "b")).contains("the upstream answered 503");
        assertThat(send("service", "GET", "/breakers", "")).isEqualTo("no agent");
    }

    @Test
    void onlyTheStateEndpointKnowsOfRetrofuse() throws IOException {
        List<String> knowing = new ArrayList<>();
        List<String> unaware = new ArrayList<>();
        try (JarFile jar = new JarFile(DEMO_JAR.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().startsWith("com/example/")) {
                    String bytes = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
                    (bytes.contains("retrofuse") ? knowing : unaware).add(entry.getName());
                }
            }
        }

        assertThat(knowing).containsExactly("com/example/prices/BreakerReport.class");
        assertThat(unaware).contains("com/example/prices/PriceClient.class", "com/example/prices/Catalog.class");
    }

    private void start(Jvm jvm) throws IOException {
        service = jvm.start("-jar", DEMO_JAR.toString());
        service.awaitOutput("service http");
    }

    private String price(String product, String key) throws IOException, InterruptedException {
        return send(request("service", "/prices/" + product).header("Idempotency-Key", key));
    }

    private String send(String server, String method, String path, String body)
            throws IOException, InterruptedException {
        return send(request(server, path).method(method, ofString(body)));
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return http.send(request.build(), BodyHandlers.ofString()).body().strip();
    }

    private HttpRequest.Builder request(String server, String path) {
        String announcement = service.out()
                .lines()
                .filter(line -> line.startsWith(server))
                .findFirst()
                .orElseThrow();
        return HttpRequest.newBuilder(URI.create(announcement.substring(server.length() + 1) + path));
    }
}
