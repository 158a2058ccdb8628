package com.example.prices;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.NoSuchElementException;
import java.util.concurrent.Executor;

/** Text endpoints on a free loopback port. An endpoint's exception decides the status. */
final class WebServer {
    private final HttpServer server;

    WebServer(Executor threads) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
    }

    WebServer on(String method, String path, Endpoint endpoint) {
        server.createContext(path, request -> {
            if (!request.getRequestMethod().equals(method)) {
                send(request, 405, "use " + method);
                return;
            }
            String rest = request.getRequestURI().getPath().substring(path.length());
            try {
                send(request, 200, endpoint.answer(rest, request));
            } catch (IllegalArgumentException e) {
                send(request, 400, e.toString());
            } catch (NoSuchElementException e) {
                send(request, 404, e.toString());
            } catch (IOException | RuntimeException e) {
                send(request, 503, e.toString());
            }
        });
        return this;
    }

    URI start() {
        server.start();
        return URI.create("http://localhost:" + server.getAddress().getPort());
    }

    private static void send(HttpExchange request, int status, String text) throws IOException {
        byte[] body = (text + "\n").getBytes(UTF_8);
        request.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        request.sendResponseHeaders(status, body.length);
        try (OutputStream out = request.getResponseBody()) {
            out.write(body);
        }
    }

    interface Endpoint {
        String answer(String restOfPath, HttpExchange request) throws IOException;
    }
}
