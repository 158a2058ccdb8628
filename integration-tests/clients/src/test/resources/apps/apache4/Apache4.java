import java.io.IOException;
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
}
