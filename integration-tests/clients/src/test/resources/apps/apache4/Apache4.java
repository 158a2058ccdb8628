import java.io.IOException;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;

public class Apache4 {
    private final CloseableHttpClient client = HttpClients.createDefault();
    private final String url;

    public Apache4(int port) {
        url = "http://shop:hunter2@127.0.0.1:" + port + "/prices?token=hunter2";
    }

    public String execute() throws IOException {
        return client.execute(new HttpGet(url), new BasicResponseHandler());
    }

    /** The first response is never read, and so keeps the only connection. */
    public void useUpThePool() throws IOException {
        try (CloseableHttpClient tight = HttpClients.custom()
                .setMaxConnPerRoute(1)
                .setDefaultRequestConfig(RequestConfig.custom().setConnectionRequestTimeout(1).build())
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
