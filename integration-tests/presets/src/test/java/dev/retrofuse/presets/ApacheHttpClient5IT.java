package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.net.URI;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.util.Timeout;
import org.junit.jupiter.api.Test;

@UnderAgent
class ApacheHttpClient5IT {
    final HttpPromises promises = new HttpPromises(IOException.class, "apache-httpclient-5");
    final PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
    final CloseableHttpClient client = HttpClients.custom()
            .setConnectionManager(pool)
            .disableAutomaticRetries()
            .build();

    int get(URI uri) throws IOException {
        return client.execute(new HttpGet(uri), HttpResponse::getCode);
    }

    static String nameOf(Web server) {
        return "apache-httpclient-5[" + server.hostAndPort() + "]";
    }

    @Test
    @Given("protect: [preset: apache-httpclient-5]")
    void opensForTheSickHostAloneAndClosesAgain() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(this::get);

        assertThat(pool.getTotalStats().getLeased()).isZero();
    }

    @Test
    void countsConnectionTroubleAndTimeouts() throws IOException {
        promises.countsARefusedConnectionOnce(this::get);
        promises.countsATimeoutOnce(uri -> {
            HttpGet request = new HttpGet(uri);
            request.setConfig(RequestConfig.custom()
                    .setResponseTimeout(Timeout.of(HttpPromises.SHORT_TIMEOUT))
                    .build());
            return client.execute(request, HttpResponse::getCode);
        });
    }

    @Test
    void findsTheHostOfARelativeRequestAndOfOneWithNoTarget() throws IOException {
        try (Web server = new Web()) {
            client.execute(HttpHost.create(server.uri()), new HttpGet("/"), HttpResponse::getCode);
            client.executeOpen(null, new HttpGet(server.uri()), null).close();

            assertThat(summary(nameOf(server))).isEqualTo("CLOSED 2 ok");
        }
    }

    @Test
    void aUrlWithAPasswordIsTheCallersMistakeAndIsNotShown() throws Exception {
        try (Web server = new Web()) {
            HttpGet request = new HttpGet("http://alice:hunter2@" + server.hostAndPort() + "/");

            assertThatThrownBy(() -> client.executeOpen(null, request, null))
                    .isInstanceOf(ClientProtocolException.class);

            assertThat(summary(nameOf(server))).isEqualTo("CLOSED 1 ignored");
            assertThat(Exposed.text()).doesNotContain("alice", "hunter");
        }
    }

    @Test
    void theClientsOwnRetryOfA503IsOneCall() throws IOException {
        try (Web server = new Web();
                CloseableHttpClient retrying = HttpClients.createDefault()) {
            server.status = 503;

            retrying.execute(new HttpGet(server.uri()), HttpResponse::getCode);

            assertThat(server.requests).hasValue(2);
            assertThat(summary(nameOf(server))).isEqualTo("CLOSED 1 failed");
        }
    }

    @Test
    void aResponseThatARetryDiscardsGivesItsConnectionBack() throws Exception {
        Reconfigured.with("protect: [{preset: apache-httpclient-5, retry: {attempts: 3, delay: 1ms}}]", () -> {
            try (Web server = new Web()) {
                server.status = 500;

                assertThat(get(server.uri())).isEqualTo(500);

                assertThat(server.requests).hasValue(3);
                assertThat(pool.getTotalStats().getLeased()).isZero();
            }
        });
    }
}
