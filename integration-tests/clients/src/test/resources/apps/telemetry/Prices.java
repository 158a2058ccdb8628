import java.io.IOException;
import java.util.concurrent.CompletableFuture;

public class Prices {
    public static String fetch(String region) throws IOException {
        if (region.equals("down")) throw new IOException("no route to host");
        return "live";
    }

    public static String slow() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
        return "live";
    }

    public static CompletableFuture<String> later() {
        return new CompletableFuture<>();
    }
}
