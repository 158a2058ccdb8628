import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Future;

public class JdkClient {
    private final HttpClient client = HttpClient.newHttpClient();
    private final HttpRequest request;

    public JdkClient(int port) {
        request = HttpRequest.newBuilder(URI.create("http://shop:hunter2@127.0.0.1:" + port + "/prices?token=hunter2"))
                .build();
    }

    public String send() throws Exception {
        return client.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }

    public Future<String> sendAsync() {
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(HttpResponse::body);
    }
}
