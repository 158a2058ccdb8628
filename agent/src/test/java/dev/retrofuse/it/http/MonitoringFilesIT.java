package dev.retrofuse.it.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The alert rules and the Grafana dashboard in {@code config/monitoring}. */
class MonitoringFilesIT {
    private static final Path ALERTS = Jvm.CHECKOUT.resolve("config/monitoring/alerts.yaml");
    private static final Path DASHBOARD = ALERTS.resolveSibling("grafana-dashboard.json");
    private static final Path CASES = Jvm.CHECKOUT.resolve("agent/src/test/resources/monitoring/alerts-test.yaml");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CONFIG = """
            breakers:
              http: {threshold: 2, reset-timeout: 1ms, slow-call: 1h}
            protect:
              - {name: prices, method: Shop#price, breaker: http, key: "args[0]", fallbacks: [value: cached]}
              - {name: stock, method: Shop#stock, breaker: {rate-limit: 1/1h}, fallbacks: [value: none]}
              - {name: watched, method: Shop#obey, breaker: auto, mode: observe}
            http: {port: 0}
            """;

    private final HttpClient client = HttpClient.newHttpClient();

    @TempDir
    Path folder;

    private int port;

    @Test
    void eachAlertFiresWhenItShouldAndOnlyThen() throws Exception {
        String promtool = Needs.program("promtool").toString();
        Files.copy(ALERTS, folder.resolve("alerts.yaml"));
        Files.copy(CASES, folder.resolve("cases.yaml"));

        try (Child check = Child.start(List.of(promtool, "check", "rules", "alerts.yaml"), folder, Map.of());
                Child test = Child.start(List.of(promtool, "test", "rules", "cases.yaml"), folder, Map.of())) {
            check.awaitExit().assertSucceeded();
            test.awaitExit().assertSucceeded();
        }
        assertThat(found("(?<=alertname: )\\w+", CASES)).containsExactlyElementsOf(found("(?<=alert: )\\w+", ALERTS));
    }

    @Test
    void everyQueryHasDataInAPrometheusThatScrapesAnOutage() throws Exception {
        Needs.minutes();
        JsonNode dashboard = JSON.readTree(DASHBOARD.toFile());
        List<String> queries = dashboard.findValuesAsText("expr");
        List<String> metrics = Stream.concat(
                        found("retrofuse_\\w+", ALERTS).stream(), found("retrofuse_\\w+", DASHBOARD).stream())
                .toList();
        assertThat(queries).hasSizeGreaterThan(10);

        try (Shop shop = new Shop(folder, CONFIG);
                Child prometheus = startPrometheus(shop.address())) {
            prometheus.awaitLog("Server is ready");
            await().atMost(Shop.PATIENCE).untilAsserted(() -> {
                shop.trip("a.b:443", "down");
                shop.jvm.ask("stock\tx");
                for (String query :
                        Stream.concat(queries.stream(), metrics.stream()).toList()) {
                    assertThat(query(choosing(".*", ".*", query))).as(query).isNotEmpty();
                }
                assertThat(query("ALERTS{alertname='BreakerNotClosed'}").findValuesAsText("name"))
                        .containsExactly("http[a.b:443]");
            });

            String instance = escaped(shop.address().getAuthority());
            assertThat(query(choosing(instance, escaped("http[a.b:443]"), queries.get(0)))
                            .at("/0/value/1")
                            .asText())
                    .isEqualTo("1");
            for (JsonNode variable : dashboard.at("/templating/list")) {
                if (variable.get("type").asText().equals("query")) {
                    assertVariableHasValues(variable, instance);
                }
            }
            JsonNode rules = get("rules").at("/groups/0/rules");
            await().atMost(Shop.PATIENCE)
                    .untilAsserted(() -> assertThat(get("rules").findValuesAsText("health"))
                            .hasSize(rules.size())
                            .containsOnly("ok"));
        }
    }

    private void assertVariableHasValues(JsonNode variable, String instance) throws IOException, InterruptedException {
        // Grafana escapes the values only of a variable that can have several.
        assertThat(variable.get("multi").asBoolean()).isTrue();
        String[] parts = variable.get("query").asText().split("^label_values\\(|, (?=\\w+\\)$)|\\)$", -1);
        assertThat(query(choosing(instance, ".*", parts[1])).findValuesAsText(parts[2]))
                .as("%s", variable)
                .isNotEmpty();
    }

    private Child startPrometheus(URI target) throws IOException {
        port = Ports.unused();
        Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 250ms, evaluation_interval: 250ms}
                rule_files: ['%s']
                scrape_configs:
                  - {job_name: shop, static_configs: [targets: ['%s']]}
                """.formatted(ALERTS, target.getAuthority()));
        List<String> command = List.of(
                Needs.program("prometheus").toString(),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port);
        return Child.start(command, folder, Map.of());
    }

    /** Fills in the dashboard's variables. */
    private static String choosing(String instance, String breaker, String query) {
        return query.replace("$job", "shop")
                .replace("$instance", instance)
                .replace("$breaker", breaker)
                .replace("$__rate_interval", "1m");
    }

    /** As Grafana puts a chosen value into a regular expression within a PromQL string. */
    private static String escaped(String value) {
        return value.replaceAll("[$^*{}\\[\\]+?.()|]", "\\\\\\\\$0");
    }

    private JsonNode query(String query) throws IOException, InterruptedException {
        return get("query?query=" + URLEncoder.encode(query, UTF_8)).get("result");
    }

    private JsonNode get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/api/v1/" + path))
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
        return JSON.readTree(response.body()).get("data");
    }

    private static List<String> found(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
