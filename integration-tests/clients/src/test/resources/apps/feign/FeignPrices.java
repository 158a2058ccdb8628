import feign.Feign;
import feign.RequestLine;
import feign.Retryer;

public class FeignPrices {
    final String url;
    private final Prices prices;

    interface Prices {
        @RequestLine("GET /prices?token=hunter2")
        String get();

        @RequestLine("POST /prices")
        String post(String body);

        @RequestLine("PATCH /prices")
        String patch();
    }

    public FeignPrices(int port) {
        url = "http://127.0.0.1:" + port;
        prices = over(Feign.builder());
    }

    Prices over(Feign.Builder feign) {
        return feign.retryer(Retryer.NEVER_RETRY).target(Prices.class, url);
    }

    public String get() {
        return prices.get();
    }

    public String post() {
        return prices.post("eur");
    }

    public String patch() {
        return prices.patch();
    }
}
