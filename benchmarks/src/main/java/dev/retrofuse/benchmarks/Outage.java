package dev.retrofuse.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The demo's service under load while its upstream answers every request with an error, as fast as it can. */
public final class Outage {
    private static final int CLIENTS = 8;
    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final Duration MEASURED = Duration.ofSeconds(8);

    private record Answer(double millis, boolean useful) {}

    private Outage() {}

    public static void main(String[] arguments) throws Exception {
        measure("without the agent", List.of());
        measure("with the agent", List.of(Processes.agent("config/demo.yaml")));
    }

    private static void measure(String title, List<String> options) throws Exception {
        System.setProperty("http.maxConnections", String.valueOf(CLIENTS));
        Process jvm = Processes.start(
                options,
                "-jar",
                "demo-app/target/demo-app.jar",
                Processes.SCRATCH.resolve("template.txt").toString());
        try {
            BufferedReader announced = jvm.inputReader(UTF_8);
            URI upstream = URI.create(announced.readLine().substring("upstream ".length()));
            URI price = URI.create(announced.readLine().substring("service ".length()))
                    .resolve("/prices/kettle");
            send("GET", price);
            send("POST", upstream.resolve("/fail"));
            load(price, WARM_UP);
            long before = Long.parseLong(send("GET", upstream.resolve("/calls")));
            List<Answer> answers = load(price, MEASURED);
            System.out.printf(
                    Locale.ROOT,
                    "%-18s %6d requests/s, %3.0f%% answered, p99 %5.1f ms, %6d calls to the sick upstream%n",
                    title,
                    answers.size() / MEASURED.toSeconds(),
                    100.0 * answers.stream().filter(Answer::useful).count() / answers.size(),
                    Processes.percentile(answers.stream().map(Answer::millis).toList(), 0.99),
                    Long.parseLong(send("GET", upstream.resolve("/calls"))) - before);
        } finally {
            jvm.destroy();
        }
    }

    private static List<Answer> load(URI price, Duration time) throws InterruptedException, ExecutionException {
        long end = System.nanoTime() + time.toNanos();
        Callable<List<Answer>> client = () -> {
            List<Answer> answers = new ArrayList<>();
            for (long start = System.nanoTime(); start - end < 0; start = System.nanoTime()) {
                boolean useful = !send("GET", price).isEmpty();
                answers.add(new Answer((System.nanoTime() - start) / 1e6, useful));
            }
            return answers;
        };
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try {
            List<Answer> all = new ArrayList<>();
            for (Future<List<Answer>> each : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
                all.addAll(each.get());
            }
            return all;
        } finally {
            clients.shutdown();
        }
    }

    /** The body; empty for an error. */
    private static String send(String method, URI address) throws IOException {
        HttpURLConnection request = (HttpURLConnection) address.toURL().openConnection();
        request.setRequestMethod(method);
        boolean ok = request.getResponseCode() == HttpURLConnection.HTTP_OK;
        try (InputStream body = ok ? request.getInputStream() : request.getErrorStream()) {
            String text = new String(body.readAllBytes(), UTF_8).trim();
            return ok ? text : "";
        }
    }
}
