package com.example.prices;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The catalog's template, in a file. The admin endpoint writes it and the fallback reads it. */
final class TemplateStore {
    private static final Template LIST_PRICE = new Template("<td>{product}</td><td class=\"list\">{price}</td>");

    private final Path file;

    TemplateStore(Path file) {
        this.file = file;
    }

    synchronized Template load() throws IOException {
        return Files.exists(file) ? new Template(new String(Files.readAllBytes(file), UTF_8)) : LIST_PRICE;
    }

    synchronized void save(Template template) throws IOException {
        Files.write(file, template.toString().getBytes(UTF_8));
    }
}
