package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ConnectionRequestTimeoutException;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpMethod;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.converter.HttpMessageNotWritableException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.client.RestTemplate;
import reactor.core.Disposable;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

@UnderAgent
class SpringRestIT {
    final HttpPromises promises = new HttpPromises(ResourceAccessException.class, "spring-rest");

    static HttpPromises.Client getWith(RestTemplate template) {
        return uri -> {
            try {
                return template.getForEntity(uri, String.class).getStatusCode().value();
            } catch (RestClientResponseException e) {
                return e.getStatusCode().value();
            }
        };
    }

    static HttpPromises.Client postOver(ClientHttpRequestFactory transport) {
        RestClient client = RestClient.builder().requestFactory(transport).build();
        return uri -> client.post().uri(uri).body("x").exchange((request, response) -> {
            response.getBody().readAllBytes();
            return response.getStatusCode().value();
        });
    }

    @Test
    @Given("protect: [preset: spring-rest]")
    void restTemplateOpensForTheSickHostAloneAndClosesAgain() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(getWith(new RestTemplate()));
    }

    @Test
    void soDoesRestClient() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(postOver(new JdkClientHttpRequestFactory()));
    }

    @Test
    void countsConnectionTroubleAndTimeouts() throws Exception {
        SimpleClientHttpRequestFactory impatient = new SimpleClientHttpRequestFactory();
        impatient.setReadTimeout(HttpPromises.SHORT_TIMEOUT);

        promises.countsARefusedConnectionOnce(getWith(new RestTemplate()));
        promises.countsATimeoutOnce(getWith(new RestTemplate(impatient)));
        // The path that reads the answer to this POST times out, which the rule notes until its config changes.
        Reconfigured.with(
                "protect: [{preset: spring-rest, key: this.URI.hostAndPort}]",
                () -> promises.countsATimeoutOnce(postOver(impatient)));
    }

    @Test
    void showsNoCredential() throws Exception {
        promises.showsNoCredential(getWith(new RestTemplate()));
    }

    @Test
    void anInterceptorsTokenCallCountsForItsOwnHostOnly() throws Exception {
        try (Web api = new Web();
                Web tokens = new Web()) {
            RestTemplate template = new RestTemplate();
            template.getInterceptors().add((request, body, next) -> {
                new RestTemplate().getForObject(tokens.uri(), String.class);
                return next.execute(request, body);
            });
            template.getForObject(api.uri(), String.class);

            tokens.status = 503;
            for (int i = 0; i < 6; i++) {
                assertThatThrownBy(() -> template.getForObject(api.uri(), String.class));
            }

            assertThat(summary("spring-rest[" + tokens.hostAndPort() + "]")).isEqualTo("OPEN 1 ok 5 failed 1 rejected");
            assertThat(summary("spring-rest[" + api.hostAndPort() + "]")).isEqualTo("CLOSED 1 ok");
        }
    }

    @Test
    void anObjectThatCannotBeWrittenIsNotHeldAgainstTheHost() throws IOException {
        // As Spring's converter reports Jackson's failure, which is an IOException.
        StreamingHttpOutputMessage.Body unwritable = out -> {
            throw new HttpMessageNotWritableException("Could not write JSON", new IOException("no serializer"));
        };
        try (Web server = new Web()) {
            RestClient client = RestClient.builder()
                    .requestFactory(new SimpleClientHttpRequestFactory())
                    .build();

            assertThatThrownBy(() -> client.post()
                            .uri(server.uri())
                            .body(unwritable)
                            .retrieve()
                            .toBodilessEntity())
                    .isInstanceOf(HttpMessageNotWritableException.class);

            assertThat(summary("spring-rest[" + server.hostAndPort() + "]")).isEqualTo("CLOSED 1 ignored");
        }
    }

    @Test
    void reactorNettysFullPoolIsNotHeldAgainstTheHost() throws IOException {
        HttpClient tight = HttpClient.create(ConnectionProvider.builder("tight")
                .maxConnections(1)
                .pendingAcquireTimeout(HttpPromises.SHORT_TIMEOUT)
                .build());
        try (Web server = new Web()) {
            server.status = Web.HANG;
            Disposable holder = tight.get().uri(server.uri()).response().subscribe();
            await().until(() -> server.requests.get() == 1);

            assertThatThrownBy(() -> getWith(new RestTemplate(new ReactorClientHttpRequestFactory(tight)))
                            .status(server.uri()))
                    .hasStackTraceContaining("PoolAcquireTimeoutException");

            assertThat(summary("spring-rest[" + server.hostAndPort() + "]")).isEqualTo("CLOSED 1 ignored");
            holder.dispose();
        }
    }

    @Test
    void aPoolThatTheAppHasUsedUpIsNotHeldAgainstTheHost() throws IOException {
        try (Web server = new Web();
                CloseableHttpClient apache = HttpClients.custom()
                        .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                                .setMaxConnPerRoute(1)
                                .build())
                        .build()) {
            HttpComponentsClientHttpRequestFactory transport = new HttpComponentsClientHttpRequestFactory(apache);
            transport.setConnectionRequestTimeout(HttpPromises.SHORT_TIMEOUT);
            try (ClientHttpResponse unread =
                    transport.createRequest(server.uri(), HttpMethod.GET).execute()) {
                assertThatThrownBy(() -> getWith(new RestTemplate(transport)).status(server.uri()))
                        .hasCauseInstanceOf(ConnectionRequestTimeoutException.class);
                assertThat(unread.getBody()).hasContent("status 200");
            }

            assertThat(summary("spring-rest[" + server.hostAndPort() + "]")).isEqualTo("CLOSED 1 ok 1 ignored");
        }
    }
}
