package com.example.prices;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The protected code: it asks the upstream, and throws if that fails. */
final class PriceClient {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final Template LIVE_PAGE = new Template("<h1>{product}</h1><p>{price}</p>");

    private final URI upstream;
    private final Catalog catalog;

    PriceClient(URI upstream, Catalog catalog) {
        this.upstream = upstream;
        this.catalog = catalog;
    }

    Price fetch(String product, @Nullable String idempotencyKey) throws IOException {
        if (!catalog.lists(product)) {
            throw new NoSuchElementException("no product " + product);
        }
        URI page = upstream.resolve("/products/" + URLEncoder.encode(product, "UTF-8"));
        HttpURLConnection request = (HttpURLConnection) page.toURL().openConnection();
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        if (idempotencyKey != null) {
            request.setRequestProperty("Idempotency-Key", idempotencyKey);
        }
        if (request.getResponseCode() != HttpURLConnection.HTTP_OK) {
            throw new IOException("the upstream answered " + request.getResponseCode());
        }
        return new Price(product, LIVE_PAGE.extract(Text.read(request.getInputStream()), product), "live");
    }
}
