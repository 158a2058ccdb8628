package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

@UnderAgent
class JdkHttpClientIT {
    final HttpPromises promises = new HttpPromises(IOException.class, "jdk-httpclient");
    final HttpClient client = HttpClient.newHttpClient();

    int send(URI uri) throws IOException, InterruptedException {
        return client.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString())
                .statusCode();
    }

    @Test
    @Given("protect: [preset: jdk-httpclient]")
    void opensForTheSickHostAloneAndClosesAgain() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(this::send);
    }

    @Test
    void anAsyncCallIsRejectedThroughItsFuture() throws Exception {
        new HttpPromises(ExecutionException.class, "jdk-httpclient")
                .opensForTheSickHostAloneAndClosesAgain(
                        uri -> client.sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString())
                                .get()
                                .statusCode());
    }

    @Test
    void countsConnectionTroubleAndTimeouts() throws IOException {
        promises.countsARefusedConnectionOnce(this::send);
        promises.countsATimeoutOnce(uri -> client.send(
                        HttpRequest.newBuilder(uri)
                                .timeout(HttpPromises.SHORT_TIMEOUT)
                                .build(),
                        BodyHandlers.ofString())
                .statusCode());
    }

    @Test
    void showsNoCredential() throws Exception {
        promises.showsNoCredential(this::send);
    }

    @Test
    void retriesWhenToldToAndHandsOverTheLastResponseUnread() throws Exception {
        Reconfigured.with("protect: [{preset: jdk-httpclient, retry: {attempts: 3, delay: 1ms}}]", () -> {
            try (Web sick = new Web()) {
                sick.status = 503;

                HttpResponse<InputStream> response =
                        client.send(HttpRequest.newBuilder(sick.uri()).build(), BodyHandlers.ofInputStream());

                assertThat(response.body()).hasContent("status 503");
                assertThat(summary("jdk-httpclient[" + sick.hostAndPort() + "]"))
                        .isEqualTo("CLOSED 3 failed");
            }
        });
    }

    @Test
    void aFileThatTheAppCannotWriteIsNotHeldAgainstTheHost() throws IOException {
        try (Web server = new Web()) {
            HttpRequest request = HttpRequest.newBuilder(server.uri()).build();

            assertThatThrownBy(() -> client.send(request, BodyHandlers.ofFile(Path.of("missing", "prices.txt"))))
                    .hasRootCauseInstanceOf(NoSuchFileException.class);

            assertThat(summary("jdk-httpclient[" + server.hostAndPort() + "]")).isEqualTo("CLOSED 1 ignored");
        }
    }
}
