package shop;

import java.io.*;
import java.net.URI;

/** The client of the app's one dependency, which the test runs. */
public class Upstream {
    public static String fetch() {
        try (InputStream body = URI.create(System.getenv("SHOP_UPSTREAM")).toURL().openStream()) {
            return new String(body.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
