package dev.retrofuse.outages;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The HTTP service that the shop calls. While it hangs it takes requests, and answers them only when it resumes. */
final class PriceService implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
    private final AtomicInteger waiting = new AtomicInteger();
    private volatile CompletableFuture<Void> awake = CompletableFuture.completedFuture(null);

    PriceService() throws IOException {
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void hang() {
        awake = new CompletableFuture<>();
    }

    void resume() {
        awake.complete(null);
    }

    /** How many requests it has taken and not answered. */
    int waiting() {
        return waiting.get();
    }

    @Override
    public void close() {
        resume();
        server.stop(0);
        threads.shutdown();
    }

    private void answer(HttpExchange request) throws IOException {
        waiting.incrementAndGet();
        awake.join();
        waiting.decrementAndGet();
        request.sendResponseHeaders(204, -1);
        request.close();
    }
}
