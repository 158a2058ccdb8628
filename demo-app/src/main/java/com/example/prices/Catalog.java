package com.example.prices;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The catalog page that ships with the service. Its prices may be out of date, but it is always there. */
final class Catalog {
    private final String page;
    private final TemplateStore templates;

    Catalog(TemplateStore templates) throws IOException {
        this.page = Text.read(requireNonNull(Catalog.class.getResourceAsStream("catalog.html")));
        this.templates = templates;
    }

    boolean lists(String product) {
        return page.contains("<tr><td>" + product + "</td>");
    }

    /** Nothing in the service calls this. The config makes it the fallback of {@link PriceClient#fetch}. */
    Price extract(String product, @Nullable String idempotencyKey) throws IOException {
        return new Price(product, templates.load().extract(page, product), "catalog");
    }
}
