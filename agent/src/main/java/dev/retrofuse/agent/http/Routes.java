package dev.retrofuse.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.StatusReport;
import java.io.IOException;
import java.io.InputStream;
import net.bytebuddy.utility.StreamDrainer;

/** Answers requests. No route changes anything, and each answer is complete before the first byte is sent. */
final class Routes implements HttpHandler {
    private static final int SLICE = 8192;
    private static final String PAGE_POLICY = "default-src 'none'; script-src 'unsafe-inline';"
            + " style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'";

    /** They share one scope. The last one starts the page. */
    private static final String[] SCRIPTS = {"dom", "format", "feed", "plot", "filter", "breakers", "rules", "dashboard"
    };

    private final AgentRegistry registry;
    private final HostCheck hosts;

    Routes(AgentRegistry registry, HostCheck hosts) {
        this.registry = registry;
        this.hosts = hosts;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Answer answer;
        try {
            answer = answer(exchange);
        } catch (Throwable fault) {
            Log.fault("answering an HTTP request", fault);
            answer = Answer.refusal(500, "The agent's log says what went wrong.");
        }
        send(answer, exchange);
    }

    private Answer answer(HttpExchange request) throws IOException {
        if (!hosts.allows(request.getRequestHeaders().getFirst("Host"))) {
            return Answer.refusal(403, "This endpoint is on loopback, so it answers only as localhost or 127.0.0.1.");
        }
        if (!request.getRequestMethod().equals("GET") && !isHead(request)) {
            return Answer.refusal(405, "This endpoint is read-only.");
        }
        switch (request.getRequestURI().getPath()) {
            case "/":
                return new Answer(200, "text/html; charset=utf-8", page().getBytes(UTF_8));
            case "/status":
                return new Answer(
                        200, "application/json", StatusReport.json(registry).getBytes(UTF_8));
            case "/history":
                return new Answer(
                        200, "application/json", StatusReport.history(registry).getBytes(UTF_8));
            case "/metrics":
                return new Answer(200, Metrics.CONTENT_TYPE, Metrics.text(registry));
            default:
                return Answer.refusal(404, "There are /, /status, /history and /metrics.");
        }
    }

    private static void send(Answer answer, HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", answer.type);
        headers.set("Allow", "GET, HEAD");
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Content-Security-Policy", PAGE_POLICY);
        if (isHead(exchange)) {
            exchange.sendResponseHeaders(answer.status, -1);
        } else {
            exchange.sendResponseHeaders(answer.status, answer.body.length);
            // In slices, since the server keeps a buffer twice the size of the largest write for each connection.
            for (int sent = 0; sent < answer.body.length; sent += SLICE) {
                exchange.getResponseBody().write(answer.body, sent, Math.min(SLICE, answer.body.length - sent));
            }
        }
        // Not in a finally block: the server drops a broken connection only if the exception reaches it first.
        exchange.close();
    }

    private static boolean isHead(HttpExchange request) {
        return request.getRequestMethod().equals("HEAD");
    }

    /** One document, so that it works behind any path prefix and with no other network. */
    private static String page() throws IOException {
        StringBuilder scripts = new StringBuilder();
        for (String name : SCRIPTS) {
            scripts.append(resource(name + ".js"));
        }
        return resource("dashboard.html")
                .replace("/* dashboard.css */", resource("dashboard.css"))
                .replace("/* scripts */", scripts);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Routes.class.getResourceAsStream(name), name)) {
            return new String(StreamDrainer.DEFAULT.drain(in), UTF_8);
        }
    }

    private static final class Answer {
        final int status;
        final String type;
        final byte[] body;

        Answer(int status, String type, byte[] body) {
            this.status = status;
            this.type = type;
            this.body = body;
        }

        static Answer refusal(int status, String why) {
            return new Answer(status, "text/plain; charset=utf-8", (why + "\n").getBytes(UTF_8));
        }
    }
}
