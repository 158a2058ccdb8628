package dev.retrofuse.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers any of AWS's APIs on loopback: with an empty result, or with the error that a test sets. */
final class AwsStub implements Server, AutoCloseable {
    final AtomicInteger requests = new AtomicInteger();

    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.unused()), 500);
    private volatile int status = 200;
    private volatile String errorCode = "";

    AwsStub() throws IOException {
        server.createContext("/", this::answer);
        server.start();
    }

    void answerWith(int status, String errorCode) {
        this.status = status;
        this.errorCode = errorCode;
    }

    @Override
    public int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        requests.incrementAndGet();
        boolean json = exchange.getRequestHeaders().containsKey("X-Amz-Target");
        String text = !json ? "<Result/>" : status == 200 ? "{}" : "{\"__type\": \"" + errorCode + "\"}";
        byte[] body = text.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
