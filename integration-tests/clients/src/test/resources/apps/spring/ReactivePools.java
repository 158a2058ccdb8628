import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManager;
import org.apache.hc.client5.http.nio.AsyncConnectionEndpoint;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.util.Timeout;
import org.eclipse.jetty.client.HttpClient;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JettyClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;

public class ReactivePools extends Reactive {
    public ReactivePools(int port) {
        super(port);
    }

    /** For a server that never answers: one request takes the connection, one the queue, and the third fails. */
    public Future<Object> useUpJettysPool() {
        HttpClient tight = new HttpClient();
        tight.setMaxConnectionsPerDestination(1);
        tight.setMaxRequestsQueuedPerDestination(1);
        WebClient client = over(new JettyClientHttpConnector(tight));
        return CompletableFuture.anyOf(getWith(client), getWith(client), getWith(client));
    }

    /** The pool notices that a request has waited too long only when a connection comes back. */
    public Future<String> useUpApachesPool() throws Exception {
        PoolingAsyncClientConnectionManager pool = new PoolingAsyncClientConnectionManager();
        pool.setMaxTotal(1);
        HttpRoute route = new HttpRoute(new HttpHost("127.0.0.1", URI.create(url).getPort()));
        AsyncConnectionEndpoint only =
                pool.lease("held", route, null, Timeout.ofMinutes(1), null).get();
        Future<String> answer = getWith(over(new HttpComponentsClientHttpConnector(HttpAsyncClients.custom()
                .setConnectionManager(pool)
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectionRequestTimeout(Timeout.ofMilliseconds(1))
                        .build())
                .build())));
        while (!answer.isDone() && pool.getTotalStats().getPending() == 0) {
            Thread.sleep(10);
        }
        Thread.sleep(10);
        pool.release(only, null, Timeout.ofMinutes(1));
        return answer;
    }

    private static WebClient over(ClientHttpConnector connector) {
        return WebClient.builder().clientConnector(connector).build();
    }
}
