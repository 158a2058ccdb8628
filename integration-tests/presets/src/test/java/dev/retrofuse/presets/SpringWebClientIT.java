package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

@UnderAgent
class SpringWebClientIT {
    final HttpPromises promises = new HttpPromises(WebClientRequestException.class, "spring-webclient");

    /** With one connection to each host, the request after a leak would never start. */
    final HttpClient transport = HttpClient.create(ConnectionProvider.create("one", 1));

    static Mono<Integer> put(HttpClient transport, URI uri) {
        return WebClient.builder()
                .clientConnector(new ReactorClientHttpConnector(transport))
                .build()
                .put()
                .uri(uri)
                .exchangeToMono(response ->
                        response.releaseBody().thenReturn(response.statusCode().value()));
    }

    int status(URI uri) {
        return put(transport, uri).block();
    }

    @Test
    @Given("protect: [preset: spring-webclient]")
    void opensForTheSickHostAloneAndRejectsWithTheRequestsMethodAndUri() throws Exception {
        WebClientRequestException rejection =
                (WebClientRequestException) promises.opensForTheSickHostAloneAndClosesAgain(this::status);

        assertThat(rejection.getMethod()).isEqualTo(HttpMethod.PUT);
        assertThat(rejection.getUri()).hasHost("127.0.0.1");
    }

    @Test
    void countsConnectionTroubleAndTimeouts() throws IOException {
        promises.countsARefusedConnectionOnce(this::status);
        promises.countsATimeoutOnce(uri ->
                put(transport.responseTimeout(HttpPromises.SHORT_TIMEOUT), uri).block());
    }

    @Test
    void showsNoCredential() throws Exception {
        // Reactor Netty would take the user's name for the host, so the request goes without it.
        promises.showsNoCredential(uri -> WebClient.builder()
                .clientConnector((method, secret, callback) -> new ReactorClientHttpConnector(transport)
                        .connect(method, URI.create("http://127.0.0.1:" + secret.getPort() + "/"), callback))
                .build()
                .get()
                .uri(uri)
                .exchangeToMono(response ->
                        response.releaseBody().thenReturn(response.statusCode().value()))
                .block());
    }

    @Test
    void aResponseThatARetryDiscardsGivesItsConnectionBack() throws Exception {
        Reconfigured.with("protect: [{preset: spring-webclient, retry: {attempts: 3, delay: 1ms}}]", () -> {
            try (Web server = new Web()) {
                server.status = 503;

                assertThat(status(server.uri())).isEqualTo(503);

                assertThat(server.requests).hasValue(3);
            }
        });
    }

    @Test
    void aSlowCallLimitCountsWhatTheAppWillCancelLater() throws Exception {
        String config = """
                breakers: {spring-webclient: {slow-call: 50ms}}
                protect: [{preset: spring-webclient, breaker: spring-webclient}]
                """;
        Reconfigured.with(config, () -> {
            try (Web server = new Web()) {
                server.status = Web.HANG;

                Disposable request = put(transport, server.uri()).subscribe();

                await().untilAsserted(() -> assertThat(summary("spring-webclient[" + server.hostAndPort() + "]"))
                        .isEqualTo("CLOSED 1 failed"));
                request.dispose();
            }
        });
    }

    @Test
    void aPoolThatTheAppHasUsedUpIsNotHeldAgainstTheHost() throws IOException {
        HttpClient tight = HttpClient.create(ConnectionProvider.builder("tight")
                .maxConnections(1)
                .pendingAcquireMaxCount(1)
                .pendingAcquireTimeout(Duration.ofSeconds(2))
                .build());
        try (Web server = new Web()) {
            server.status = Web.HANG;
            Disposable holder = put(tight, server.uri()).subscribe();
            await().until(() -> server.requests.get() == 1);

            Mono<String> why = put(tight, server.uri())
                    .map(String::valueOf)
                    .onErrorResume(
                            thrown -> Mono.just(thrown.getCause().getClass().getSimpleName()));

            assertThat(Flux.merge(why, why).collectList().block())
                    .containsExactlyInAnyOrder("PoolAcquirePendingLimitException", "PoolAcquireTimeoutException");
            assertThat(summary("spring-webclient[" + server.hostAndPort() + "]"))
                    .isEqualTo("CLOSED 2 ignored");
            holder.dispose();
        }
    }

    @Test
    void aCancelledRequestIsIgnored() throws IOException {
        try (Web server = new Web()) {
            server.status = Web.HANG;
            Disposable request = put(transport, server.uri()).subscribe();
            await().until(() -> server.requests.get() == 1);

            request.dispose();

            await().untilAsserted(() -> assertThat(summary("spring-webclient[" + server.hostAndPort() + "]"))
                    .isEqualTo("CLOSED 1 ignored"));
        }
    }
}
