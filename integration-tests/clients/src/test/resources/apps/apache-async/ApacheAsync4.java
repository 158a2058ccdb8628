import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.http.HttpResponse;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.impl.nio.client.HttpAsyncClients;

public class ApacheAsync4 {
    private final CloseableHttpAsyncClient client = started(50);
    private final String url;

    public ApacheAsync4(int port) {
        url = "http://shop:hunter2@127.0.0.1:" + port + "/prices?token=hunter2";
    }

    public Future<HttpResponse> future() {
        return client.execute(new HttpGet(url), null);
    }

    public Future<Integer> callback() {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        client.execute(new HttpGet(url), new FutureCallback<HttpResponse>() {
            @Override
            public void completed(HttpResponse response) {
                status.complete(response.getStatusLine().getStatusCode());
            }

            @Override
            public void failed(Exception e) {
                status.completeExceptionally(e);
            }

            @Override
            public void cancelled() {
                status.cancel(false);
            }
        });
        return status;
    }

    /** The server must hang. One call is cancelled, and one finds the pool used up. */
    public void ownFullPool() throws Exception {
        try (CloseableHttpAsyncClient small = started(1)) {
            Future<HttpResponse> first = small.execute(new HttpGet(url), null);
            HttpGet second = new HttpGet(url);
            second.setConfig(RequestConfig.custom().setConnectionRequestTimeout(1).build());
            Future<HttpResponse> waiting = small.execute(second, null);
            Thread.sleep(50);
            first.cancel(true);
            try {
                waiting.get(1, TimeUnit.SECONDS);
            } finally {
                // Before 4.1, cancelling the first frees no connection, so nothing makes the pool look at its queue.
                waiting.cancel(true);
            }
        }
    }

    private static CloseableHttpAsyncClient started(int connections) {
        CloseableHttpAsyncClient client = HttpAsyncClients.custom()
                .setMaxConnPerRoute(connections)
                .setMaxConnTotal(connections)
                .build();
        client.start();
        return client;
    }
}
