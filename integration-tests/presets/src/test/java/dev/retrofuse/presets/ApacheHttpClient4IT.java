package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.net.URI;
import org.apache.http.HttpHost;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.conn.ConnectionPoolTimeoutException;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.junit.jupiter.api.Test;

@UnderAgent
class ApacheHttpClient4IT {
    final HttpPromises promises = new HttpPromises(IOException.class, "apache-httpclient-4");
    final PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
    final CloseableHttpClient client =
            HttpClients.custom().setConnectionManager(pool).build();

    int get(URI uri) throws IOException {
        return send(new HttpGet(uri));
    }

    int send(HttpGet request) throws IOException {
        return client.execute(request, response -> response.getStatusLine().getStatusCode());
    }

    @Test
    @Given("protect: [preset: apache-httpclient-4]")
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
                    .setSocketTimeout((int) HttpPromises.SHORT_TIMEOUT.toMillis())
                    .build());
            return send(request);
        });
    }

    @Test
    void showsNoCredential() throws Exception {
        promises.showsNoCredential(this::get);
    }

    @Test
    void aPoolThatTheAppHasUsedUpIsNotHeldAgainstTheHost() throws IOException {
        pool.setDefaultMaxPerRoute(1);
        try (Web server = new Web();
                CloseableHttpResponse unread =
                        client.execute(HttpHost.create(server.hostAndPort()), new HttpGet("/"))) {
            HttpGet second = new HttpGet(server.uri());
            second.setConfig(
                    RequestConfig.custom().setConnectionRequestTimeout(1).build());

            assertThatThrownBy(() -> send(second)).isInstanceOf(ConnectionPoolTimeoutException.class);

            assertThat(unread.getEntity().getContent()).hasContent("status 200");
            assertThat(summary("apache-httpclient-4[" + server.hostAndPort() + "]"))
                    .isEqualTo("CLOSED 1 ok 1 ignored");
        }
    }
}
