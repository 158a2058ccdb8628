import java.io.IOException;
import java.util.concurrent.Future;
import reactor.core.publisher.Mono;

public class OldReactor {
    public OldReactor(int unused) {}

    public Future<String> call() {
        return fetch().toFuture();
    }

    Mono<String> fetch() {
        return Mono.error(new IOException("down"));
    }
}
