import feign.Feign;
import feign.httpclient.ApacheHttpClient;
import java.io.IOException;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;

public class FeignOverApache extends FeignPrices {
    public FeignOverApache(int port) {
        super(port);
    }

    /** The first response is never read, and so keeps the only connection. */
    public String useUpThePool() throws IOException {
        try (CloseableHttpClient tight = HttpClients.custom()
                .setMaxConnPerRoute(1)
                .setDefaultRequestConfig(RequestConfig.custom().setConnectionRequestTimeout(1).build())
                .build()) {
            tight.execute(new HttpGet(url));
            return over(Feign.builder().client(new ApacheHttpClient(tight))).get();
        }
    }
}
