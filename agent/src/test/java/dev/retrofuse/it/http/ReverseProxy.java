package dev.retrofuse.it.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Stands on loopback in front of a shop's endpoint, under a path prefix, and changes or breaks its answers. */
final class ReverseProxy implements AutoCloseable {
    private static final String PREFIX = "/shop";

    private final Shop shop;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Handler> handlers = new ConcurrentHashMap<>();

    ReverseProxy(Shop shop) throws IOException {
        this.shop = shop;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(PREFIX, this::handle);
        server.setExecutor(threads);
        server.start();
    }

    URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + PREFIX + "/");
    }

    void on(String route, Handler handler) {
        handlers.put(route, handler);
    }

    void answer(String route, int status, String body) {
        on(route, exchange -> send(exchange, status, body));
    }

    void rewrite(String route, Consumer<ObjectNode> change) {
        on(route, exchange -> {
            ObjectNode body = (ObjectNode) new ObjectMapper().readTree(shop.get(route));
            change.accept(body);
            send(exchange, 200, body.toString());
        });
    }

    void passOn(String route) {
        handlers.remove(route);
    }

    private void handle(HttpExchange exchange) throws IOException {
        String route = exchange.getRequestURI().getPath().substring(PREFIX.length());
        try (exchange) {
            handlers.getOrDefault(route, same -> send(same, 200, shop.get(route)))
                    .handle(exchange);
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", body.startsWith("<") ? "text/html" : "application/json");
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    interface Handler {
        void handle(HttpExchange exchange) throws IOException, InterruptedException;
    }
}
