import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.web.client.RestTemplate;

public class Rest {
    private final RestTemplate plain = new RestTemplate();
    private final RestTemplate overApache = new RestTemplate(new HttpComponentsClientHttpRequestFactory());
    private final String url;

    public Rest(int port) {
        url = "http://127.0.0.1:" + port + "/prices?token=hunter2";
    }

    public String get() {
        return plain.getForObject(url, String.class);
    }

    public String postOverApache() {
        return overApache.postForObject(url, "eur", String.class);
    }

    public String post() {
        return plain.postForObject(url, "eur", String.class);
    }
}
