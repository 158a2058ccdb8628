package dev.retrofuse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A loopback HTTP server whose health a test sets. */
public final class Web implements Server, AutoCloseable {
    /** As a status: take the request and never answer. */
    public static final int HANG = 0;

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public final AtomicInteger requests = new AtomicInteger();
    public volatile int status = 200;
    public volatile String redirectTo;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();

    public Web() throws IOException {
        this(HttpServer.create());
    }

    public Web(HttpServer unbound) throws IOException {
        server = unbound;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.unused()), 0);
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    public String hostAndPort() {
        return "127.0.0.1:" + port();
    }

    @Override
    public int port() {
        return server.getAddress().getPort();
    }

    public URI uri() {
        return URI.create("http://" + hostAndPort() + "/");
    }

    /** How many connections have brought a request. One that a client leaks is never used again. */
    public int connections() {
        return clientPorts.size();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        int answer = status;
        exchange.getRequestBody().readAllBytes();
        clientPorts.add(exchange.getRemoteAddress().getPort());
        requests.incrementAndGet();
        if (answer == HANG) {
            return;
        }
        if (redirectTo != null) {
            exchange.getResponseHeaders().add("Location", redirectTo);
        }
        byte[] body = ("status " + answer).getBytes(UTF_8);
        exchange.sendResponseHeaders(answer, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
