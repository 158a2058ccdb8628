package dev.retrofuse.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.prices.Text;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** The price service, in a JVM of its own that ends with this one. */
final class Service implements AutoCloseable {
    final URI upstream;
    final URI address;
    final File log = temporaryFile(".log");

    private final Process process;

    Service(String jar, String... options) throws IOException {
        File template = temporaryFile(".template");
        Files.delete(template.toPath());
        List<String> command = new ArrayList<>();
        command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(Arrays.asList(options));
        command.addAll(Arrays.asList("-jar", jar, template.getPath()));
        process = new ProcessBuilder(command).redirectError(log).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
        upstream = announced("upstream ", output);
        address = announced("service ", output);
    }

    Answer askPrice() throws IOException {
        HttpURLConnection request = open("GET", address.resolve("/prices/kettle"));
        request.setRequestProperty("Idempotency-Key", UUID.randomUUID().toString());
        if (request.getResponseCode() != HttpURLConnection.HTTP_OK) {
            return Answer.ERROR;
        }
        return Text.read(request.getInputStream()).endsWith("(live)") ? Answer.LIVE : Answer.FALLBACK;
    }

    /** Asks as a user would, who gives up after a while. */
    Answer visit(String page, int patienceMillis) throws IOException {
        HttpURLConnection request = open("GET", address.resolve(page));
        request.setReadTimeout(patienceMillis);
        try {
            return request.getResponseCode() == HttpURLConnection.HTTP_OK ? Answer.LIVE : Answer.ERROR;
        } catch (SocketTimeoutException gaveUp) {
            return Answer.NONE;
        } finally {
            request.disconnect();
        }
    }

    boolean isBreakerTripped() throws IOException {
        String breakers = send("GET", address.resolve("/breakers"));
        return breakers.contains("upstream OPEN") || breakers.contains("upstream HALF_OPEN");
    }

    void setUpstreamSick(boolean sick) throws IOException {
        send("POST", upstream.resolve(sick ? "/fail" : "/recover"));
    }

    void hangUpstream() throws IOException {
        send("POST", upstream.resolve("/hang"));
    }

    int upstreamCalls() throws IOException {
        return Integer.parseInt(send("GET", upstream.resolve("/calls")));
    }

    String readLog() throws IOException {
        return new String(Files.readAllBytes(log.toPath()), UTF_8);
    }

    @Override
    public void close() {
        process.destroy();
    }

    private URI announced(String prefix, BufferedReader output) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(prefix)) {
                return URI.create(line.substring(prefix.length()));
            }
        }
        throw new IOException("the service did not start:\n" + readLog());
    }

    private static String send(String method, URI endpoint) throws IOException {
        return Text.read(open(method, endpoint).getInputStream());
    }

    private static HttpURLConnection open(String method, URI endpoint) throws IOException {
        HttpURLConnection request = (HttpURLConnection) endpoint.toURL().openConnection();
        request.setRequestMethod(method);
        return request;
    }

    private static File temporaryFile(String suffix) throws IOException {
        File file = Files.createTempFile("retrofuse-demo", suffix).toFile();
        file.deleteOnExit();
        return file;
    }
}
