import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.async.methods.SimpleHttpRequest;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.nio.entity.StringAsyncEntityConsumer;
import org.apache.hc.core5.http.nio.support.AsyncRequestBuilder;
import org.apache.hc.core5.http.nio.support.BasicResponseConsumer;
import org.apache.hc.core5.util.Timeout;

public class ApacheAsync5 {
    private final CloseableHttpAsyncClient client = started(50);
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

    /** The server must hang. One call is cancelled, and one finds the pool used up. */
    public void ownFullPool() throws Exception {
        CloseableHttpAsyncClient small = started(1);
        Future<SimpleHttpResponse> first = small.execute(new SimpleHttpRequest("GET", url), null);
        SimpleHttpRequest second = new SimpleHttpRequest("GET", url);
        second.setConfig(RequestConfig.custom()
                .setConnectionRequestTimeout(Timeout.ofMilliseconds(1))
                .build());
        Future<SimpleHttpResponse> waiting = small.execute(second, null);
        Thread.sleep(50);
        first.cancel(true);
        waiting.get();
    }

    private static CloseableHttpAsyncClient started(int connections) {
        CloseableHttpAsyncClient client = HttpAsyncClients.custom()
                .setConnectionManager(PoolingAsyncClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(connections)
                        .setMaxConnTotal(connections)
                        .build())
                .build();
        client.start();
        return client;
    }
}
