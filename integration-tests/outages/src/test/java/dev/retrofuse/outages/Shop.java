package dev.retrofuse.outages;

import com.example.shop.ShopApplication;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** {@link ShopApplication} in a JVM of its own, with Spring Boot's defaults: 200 threads and 10 connections. */
final class Shop implements AutoCloseable {
    static final int THREADS = 200;
    static final int CONNECTIONS = 10;

    final Child jvm;
    private final int port = Ports.unused();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Shop(Path folder, Postgres database, PriceService prices, String... options) throws IOException {
        jvm = Jvm.in(folder)
                .options(options)
                .classPath(Jvm.testClassPath())
                .start(
                        ShopApplication.class.getName(),
                        "--server.address=127.0.0.1",
                        "--server.port=" + port,
                        "--server.tomcat.basedir=tomcat",
                        "--spring.datasource.url=" + database.url(),
                        "--prices.url=" + prices.url(),
                        "--logging.level.root=error");
        jvm.awaitOutput("ready");
    }

    CompletableFuture<Answer> get(String page) {
        long start = System.nanoTime();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + page))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).handle((response, failure) -> {
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            return failure == null
                    ? new Answer(response.statusCode(), response.body(), took)
                    : new Answer(0, failure.toString(), took);
        });
    }

    @Override
    public void close() {
        jvm.close();
    }

    record Answer(int status, String body, Duration took) {
        boolean isGood() {
            return status == 200;
        }

        boolean isGoodWithin(Duration limit) {
            return isGood() && took.compareTo(limit) < 0;
        }

        boolean isRefusal() {
            return body.equals("CircuitOpenException");
        }
    }
}
