package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.util.Timeout;
import org.junit.jupiter.api.Test;

/** A method in a third-party jar, with a pool of one connection, against a real server that answers 503. */
@UnderAgent
class HttpResponsesIT {
    static volatile boolean fallbackWorks;

    static ClassicHttpResponse cached() {
        if (!fallbackWorks) {
            throw new IllegalStateException("no cached page");
        }
        return new BasicClassicHttpResponse(203);
    }

    @Test
    @Given("""
            breakers: {http: {threshold: 8, reset-timeout: 1h}}
            protect:
              - method: org.apache.hc.client5.http.impl.classic.CloseableHttpClient#executeOpen
                breaker: http
                record-results: {result.code: [429, 500..599]}
                retry: {delay: 0}
                reject-with: java.io.IOException
                fallbacks: [method: TEST#cached]
            """)
    void retriedAndReplacedResponsesLeakNoConnectionAndTheLastOneIsReadable() throws Exception {
        AtomicInteger status = new AtomicInteger(200);
        AtomicInteger hits = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status.get(), 0);
            exchange.getResponseBody().write(("answer " + hits.incrementAndGet()).getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
        pool.setDefaultMaxPerRoute(1);
        try (CloseableHttpClient client = HttpClients.custom()
                .setConnectionManager(pool)
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectionRequestTimeout(Timeout.ofSeconds(5))
                        .build())
                .disableAutomaticRetries()
                .build()) {
            Callable<String> get = () -> {
                HttpGet request =
                        new HttpGet("http://127.0.0.1:" + server.getAddress().getPort() + "/");
                try (ClassicHttpResponse response = client.executeOpen(null, request, null)) {
                    return response.getCode()
                            + (response.getEntity() == null ? "" : " " + EntityUtils.toString(response.getEntity()));
                }
            };
            assertThat(get.call()).isEqualTo("200 answer 1");

            status.set(503);
            assertThat(get.call()).as("nothing succeeded").isEqualTo("503 answer 4");
            fallbackWorks = true;
            assertThat(List.of(get.call(), get.call(), get.call())).containsOnly("203");

            assertThat(hits).hasValue(9);
            assertThat(summary("http")).isEqualTo("OPEN 1 ok 8 failed 1 rejected");
            assertThat(Seen.attribute("type=CircuitBreaker,name=http", "LastFailure"))
                    .isEqualTo("result.code was 503");
            assertThat(pool.getTotalStats().getLeased()).isZero();
        } finally {
            server.stop(0);
        }
    }
}
