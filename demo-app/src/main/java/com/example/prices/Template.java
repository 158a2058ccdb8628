package com.example.prices;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text around a price on a page. <code>{product}</code> is the product's name, and <code>...</code> any text. */
final class Template {
    private static final String PRICE = "{price}";

    private final String text;

    Template(String text) {
        if (!text.contains(PRICE)) {
            throw new IllegalArgumentException("a template must contain " + PRICE);
        }
        this.text = text.trim();
    }

    String extract(String page, String product) throws IOException {
        String pattern = Pattern.quote(text.replace("{product}", product))
                .replace("...", "\\E.*?\\Q")
                .replace(PRICE, "\\E(\\d+\\.\\d\\d)\\Q");
        Matcher price = Pattern.compile(pattern).matcher(page);
        if (!price.find()) {
            throw new IOException("the template finds no price of " + product);
        }
        return price.group(1);
    }

    @Override
    public String toString() {
        return text;
    }
}
