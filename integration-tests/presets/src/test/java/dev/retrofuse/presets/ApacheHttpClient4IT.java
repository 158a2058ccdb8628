package dev.retrofuse.presets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.net.URI;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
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
}
