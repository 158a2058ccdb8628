import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

public class Reactive {
    final String url;
    private final WebClient client = WebClient.create();

    public Reactive(int port) {
        url = "http://127.0.0.1:" + port + "/prices?token=hunter2";
    }

    CompletableFuture<String> getWith(WebClient webClient) {
        return webClient.get().uri(url).retrieve().bodyToMono(String.class).toFuture();
    }

    public Future<String> get() {
        return getWith(client);
    }

    public Future<String> postWhatCannotBeWritten() {
        return client.post()
                .uri(url)
                .contentType(MediaType.IMAGE_PNG)
                .body(BodyInserters.fromPublisher(Mono.just(this), Reactive.class))
                .retrieve()
                .bodyToMono(String.class)
                .toFuture();
    }
}
