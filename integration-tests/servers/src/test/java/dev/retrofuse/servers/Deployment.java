package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A server with the app in it, the app's dependency, and what the agent says of both. */
final class Deployment implements AutoCloseable {
    final Path folder;
    final int port = Ports.unused();
    final Upstream upstream = new Upstream();

    private final int statusPort = Ports.unused();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Child server;

    Deployment(Path folder, String mode) throws IOException {
        this.folder = folder;
        String rules = Files.readString(Apps.RESOURCES.resolve("retrofuse.yaml"));
        Files.writeString(config(), "mode: %s\nhttp: {port: %d}\n%s".formatted(mode, statusPort, rules));
    }

    Path config() {
        return folder.resolve("retrofuse.yaml");
    }

    String agentFlag() {
        return "-javaagent:" + Jvm.AGENT_JAR + "=" + config();
    }

    /** What the app needs in its environment. */
    Map<String, String> environment() {
        return Map.of("SHOP_UPSTREAM", upstream.url());
    }

    /** A JVM with the agent's flag. */
    Jvm jvm() {
        Jvm jvm = Jvm.in(folder).options(agentFlag());
        environment().forEach(jvm::env);
        return jvm;
    }

    /** Takes charge of the process, and waits until it prints that it is ready. */
    void await(Child started, String ready) {
        server = started;
        server.awaitLog(ready);
    }

    Child server() {
        return server;
    }

    String get(String path, String... headers) throws IOException, InterruptedException {
        return get(port, path, headers);
    }

    JsonNode breaker(String name) throws IOException, InterruptedException {
        return status("breakers", name);
    }

    JsonNode rule(String name) throws IOException, InterruptedException {
        return status("rules", name);
    }

    /** The breaker's totals, such as "2 successful, 1 failed, 0 rejected". */
    String calls(String name) throws IOException, InterruptedException {
        JsonNode breaker = breaker(name);
        return "%s successful, %s failed, %s rejected"
                .formatted(breaker.get("successfulCalls"), breaker.get("failedCalls"), breaker.get("rejectedCalls"));
    }

    private JsonNode status(String list, String name) throws IOException, InterruptedException {
        JsonNode all = new ObjectMapper().readTree(get(statusPort, "status")).get(list);
        return all.valueStream()
                .filter(entry -> entry.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + name + " in " + all));
    }

    private String get(int from, String path, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + from + "/" + path));
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as("%s\n%s", response.body(), server).isEqualTo(200);
        return response.body();
    }

    @Override
    public void close() {
        upstream.close();
        if (server != null) {
            server.close();
        }
    }
}
