import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.async.methods.SimpleHttpRequest;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManager;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.nio.AsyncConnectionEndpoint;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.nio.entity.StringAsyncEntityConsumer;
import org.apache.hc.core5.http.nio.support.AsyncRequestBuilder;
import org.apache.hc.core5.http.nio.support.BasicResponseConsumer;
import org.apache.hc.core5.util.Timeout;

public class ApacheAsync5 {
    private final CloseableHttpAsyncClient client = started(pool(50));
    private final String url;

    public ApacheAsync5(int port) {
        url = "http://127.0.0.1:" + port + "/prices?token=hunter2";
    }

    public Future<SimpleHttpResponse> future() {
        return client.execute(new SimpleHttpRequest("GET", url), null);
    }

    /** With a consumer whose result is no response. */
    public Future<String> callback() {
        CompletableFuture<String> body = new CompletableFuture<>();
        client.execute(
                AsyncRequestBuilder.get(url).build(),
                new BasicResponseConsumer<>(new StringAsyncEntityConsumer()),
                new FutureCallback<Message<HttpResponse, String>>() {
                    @Override
                    public void completed(Message<HttpResponse, String> message) {
                        body.complete(message.getBody());
                    }

                    @Override
                    public void failed(Exception e) {
                        body.completeExceptionally(e);
                    }

                    @Override
                    public void cancelled() {
                        body.cancel(false);
                    }
                });
        return body;
    }

    /** Two calls wait for the only connection. One is cancelled, and one has waited too long when that comes back. */
    public void ownFullPool() throws Exception {
        PoolingAsyncClientConnectionManager pool = pool(1);
        HttpRoute route = new HttpRoute(new HttpHost("127.0.0.1", URI.create(url).getPort()));
        AsyncConnectionEndpoint only = pool.lease("held", route, null, Timeout.ofMinutes(1), null).get();
        CloseableHttpAsyncClient small = started(pool);
        small.execute(new SimpleHttpRequest("GET", url), null).cancel(true);
        SimpleHttpRequest second = new SimpleHttpRequest("GET", url);
        second.setConfig(RequestConfig.custom()
                .setConnectionRequestTimeout(Timeout.ofMilliseconds(1))
                .build());
        Future<SimpleHttpResponse> waiting = small.execute(second, null);
        Thread.sleep(10);
        pool.release(only, null, Timeout.ofMinutes(1));
        waiting.get();
    }

    private static PoolingAsyncClientConnectionManager pool(int connections) {
        return PoolingAsyncClientConnectionManagerBuilder.create()
                .setMaxConnPerRoute(connections)
                .setMaxConnTotal(connections)
                .build();
    }

    private static CloseableHttpAsyncClient started(PoolingAsyncClientConnectionManager pool) {
        CloseableHttpAsyncClient client = HttpAsyncClients.custom().setConnectionManager(pool).build();
        client.start();
        return client;
    }
}
