package com.example.prices;

import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Somebody else's server, which can be made to fall ill. Its prices move with every call. */
final class Upstream {
    private final AtomicInteger calls = new AtomicInteger();
    private volatile boolean sick;
    private volatile CompletableFuture<Boolean> awake = CompletableFuture.completedFuture(true);

    URI start() throws IOException {
        return new WebServer(Executors.newCachedThreadPool())
                .on("GET", "/products/", (product, request) -> page(product))
                .on("GET", "/calls", (rest, request) -> calls.toString())
                .on("POST", "/fail", (rest, request) -> setSick(true))
                .on("POST", "/hang", (rest, request) -> hang())
                .on("POST", "/recover", (rest, request) -> setSick(false))
                .start();
    }

    private String page(String product) throws IOException {
        int call = calls.incrementAndGet();
        awake.join();
        if (sick) {
            throw new IOException("overloaded");
        }
        return String.format(Locale.ROOT, "<h1>%s</h1><p>21.%02d</p>", product, call % 100);
    }

    private synchronized String hang() {
        if (awake.isDone()) {
            awake = new CompletableFuture<>();
        }
        return "hanging";
    }

    private synchronized String setSick(boolean now) {
        sick = now;
        awake.complete(true);
        return now ? "failing" : "healthy";
    }
}
