package dev.retrofuse.it.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** An app under the agent that makes the calls that a test asks for, and the way to its HTTP endpoint. */
final class Shop implements AutoCloseable {
    static final String RULES = """
            breakers:
              pricing: {threshold: 2, reset-timeout: 1h, slow-call: 1h}
            protect:
              - name: prices
                method: Shop#price
                breaker: pricing
                key: args[0]
                fallbacks: [value: cached]
              - {name: absent, method: com.acme.Missing#call}
            """;
    static final String CONFIG = RULES + "http: {port: 0}\n";
    static final String ON_AUTO = """
            protect:
              - {name: prices, method: Shop#price, breaker: auto, key: "args[0]", fallbacks: [value: cached]}
              - {preset: all, breaker: auto}
            http: {port: 0}
            """;
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final Pattern ADDRESS = Pattern.compile("dashboard at (\\S+)");
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final String SOURCE = """
            import java.io.*;
            import java.util.Scanner;

            public class Shop {
                static String price(String key, String failure) throws IOException {
                    while (failure.equals("hang")) java.util.concurrent.locks.LockSupport.park();
                    if (!failure.isEmpty()) throw new IOException(failure);
                    return "live";
                }

                static String backup(String key, String failure) throws IOException {
                    if (failure.equals("both")) throw new IOException("the backup is down");
                    return "cached";
                }

                static String stock(String key) {
                    return "plenty";
                }

                static String hang(String key) {
                    Thread caller = new Thread(new java.util.concurrent.FutureTask<>(() -> price(key, "hang")));
                    caller.setDaemon(true);
                    caller.start();
                    return "started";
                }

                static String obey(String[] words) throws IOException {
                    switch (words[0]) {
                        case "call": return price(words[1].replace("NEWLINE", "\\n"), words[2]);
                        case "stock": return stock(words[1]);
                        case "hang": return hang(words[1]);
                        case "halves": return price("\\ud800", "") + price("\\ud801", "");
                        case "threads": return Thread.getAllStackTraces().keySet().toString();
                        default:
                            for (int key = 0; key < 1000; key++) price(words[1] + key, "");
                            return "done";
                    }
                }

                public static void main(String[] arguments) throws IOException {
                    price(null, "");
                    System.out.println("ready");
                    for (Scanner in = new Scanner(System.in, "UTF-8"); in.hasNextLine(); ) {
                        System.out.println(obey(in.nextLine().split("\\t", -1)));
                    }
                }
            }
            """;

    final Child jvm;
    private final Path folder;

    Shop(Path folder, String config) throws IOException {
        this(folder, Jvm.in(folder).agent(config));
    }

    Shop(Path folder, Jvm java) throws IOException {
        this.folder = folder;
        jvm = java.classPath(Sources.compile(folder.resolve("app"), SOURCE)).start("Shop");
        jvm.awaitOutput("ready");
    }

    String call(String key) throws IOException {
        return jvm.ask("call\t" + key + "\t");
    }

    /** Fails often enough to open the key's breaker. */
    void trip(String key, String message) throws IOException {
        for (int call = 0; call < 2; call++) {
            assertThat(jvm.ask("call\t" + key + "\t" + message)).isEqualTo("cached");
        }
    }

    /** Under {@link #ON_AUTO}: lets one key learn what is usual, and fails on another until its breaker opens. */
    void tripOnAuto(String healthyKey, String sickKey) throws IOException {
        call(healthyKey);
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(() -> {
            trip(sickKey, "down");
            return !logged("-> OPEN").isEmpty();
        });
    }

    /** Runs the command line's {@code open}, {@code close} or {@code reset}. */
    void command(String command, String breaker) throws IOException, InterruptedException {
        String java = Jvm.THIS_JDK.resolve("bin/java").toString();
        List<String> line = List.of(java, "-jar", Jvm.AGENT_JAR.toString(), command, "" + jvm.pid(), breaker);
        try (Child child = Child.start(line, folder, Map.of())) {
            child.awaitExit().assertSucceeded();
        }
    }

    void callAThousandKeys(String prefix) throws IOException {
        assertThat(jvm.ask("thousand\t" + prefix)).isEqualTo("done");
    }

    /** Returns once the agent has taken the config, or refused it. */
    void reload(String config) throws IOException {
        int before = logged(" reloaded").size();
        Path next = Files.writeString(folder.resolve("next.yaml"), config);
        Files.move(next, folder.resolve("retrofuse.yaml"), StandardCopyOption.ATOMIC_MOVE);
        await().atMost(PATIENCE).until(() -> logged(" reloaded").size() > before);
    }

    List<String> logged(String text) {
        return jvm.err().lines().filter(line -> line.contains(text)).toList();
    }

    /** Where the log last said that it listens. */
    URI address() {
        return ADDRESS.matcher(jvm.err())
                .results()
                .map(found -> URI.create(found.group(1)))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("not listening\n" + jvm));
    }

    HttpResponse<String> send(String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address().resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .timeout(PATIENCE)
                .build();
        return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    }

    String get(String path) throws IOException, InterruptedException {
        HttpResponse<String> response = send("GET", path);
        assertThat(response.statusCode()).as("%s", jvm).isEqualTo(200);
        return response.body();
    }

    JsonNode status() throws IOException, InterruptedException {
        return new ObjectMapper().readTree(get("/status"));
    }

    @Override
    public void close() {
        try (jvm) {
            jvm.terminate();
        }
        assertThat(logged("fault while")).as("%s", jvm).isEmpty();
    }
}
