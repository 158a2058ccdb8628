package com.acme;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;

public class PriceClient {
    public int fetch(int port) throws IOException {
        try (InputStream body = new URL("http://127.0.0.1:" + port + "/").openStream()) {
            return body.read();
        }
    }
}
