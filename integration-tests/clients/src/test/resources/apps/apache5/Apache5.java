import java.io.IOException;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.util.Timeout;

public class Apache5 {
    private final CloseableHttpClient client =
            HttpClients.custom().disableAutomaticRetries().build();
    private final String url;

    public Apache5(int port) {
        url = "http://127.0.0.1:" + port + "/prices?token=hunter2";
    }

    public String execute() throws IOException {
        return client.execute(new HttpGet(url), new BasicHttpClientResponseHandler());
    }

    /** The first response is never read, and so keeps the only connection. */
    public void useUpThePool() throws IOException {
        try (CloseableHttpClient tight = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(1)
                        .build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectionRequestTimeout(Timeout.ofMilliseconds(500))
                        .build())
                .build()) {
            tight.execute(new HttpGet(url));
            tight.execute(new HttpGet(url));
        }
    }

    public void abort() throws IOException {
        HttpGet request = new HttpGet(url);
        request.abort();
        client.execute(request);
    }
}
