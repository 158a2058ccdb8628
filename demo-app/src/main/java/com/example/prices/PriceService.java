package com.example.prices;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Paths;
import java.util.concurrent.Executors;

/** Starts the service and its upstream, and prints their addresses. Its argument is the file for the template. */
public final class PriceService {
    /** Like any server it has a limited number of threads; few here, so that a hang shows soon. */
    private static final int THREADS = 20;

    private final TemplateStore templates;
    private final PriceClient client;

    private PriceService(URI upstream, TemplateStore templates) throws IOException {
        this.templates = templates;
        this.client = new PriceClient(upstream, new Catalog(templates));
    }

    public static void main(String[] arguments) throws IOException {
        // The JDK's server otherwise adds 40 ms to each answer on a connection that is kept alive.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        TemplateStore templates = new TemplateStore(Paths.get(arguments.length > 0 ? arguments[0] : "template.txt"));
        URI upstream = new Upstream().start();
        URI service = new PriceService(upstream, templates).start();
        System.out.println("upstream " + upstream);
        System.out.println("service " + service);
    }

    private URI start() throws IOException {
        return new WebServer(Executors.newFixedThreadPool(THREADS))
                .on("GET", "/prices/", this::price)
                .on("GET", "/about", (rest, request) -> "A price service.")
                .on("PUT", "/admin/template", (rest, request) -> saveTemplate(request))
                .on("GET", "/breakers", (rest, request) -> BreakerReport.text())
                .start();
    }

    private String price(String product, HttpExchange request) throws IOException {
        String idempotencyKey = request.getRequestHeaders().getFirst("Idempotency-Key");
        return client.fetch(product, idempotencyKey).toString();
    }

    private String saveTemplate(HttpExchange request) throws IOException {
        templates.save(new Template(Text.read(request.getRequestBody())));
        return "saved";
    }
}
