import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;

public class UrlConnection {
    private final URL url;

    public UrlConnection(int port) throws IOException {
        url = new URL("http://shop:hunter2@127.0.0.1:" + port + "/prices?token=hunter2");
    }

    public int get() throws IOException {
        try (InputStream body = url.openStream()) {
            return body.read();
        }
    }

    public int post() throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.openConnection();
        connection.setDoOutput(true);
        connection.getOutputStream().close();
        try (InputStream body = connection.getInputStream()) {
            return body.read();
        }
    }
}
