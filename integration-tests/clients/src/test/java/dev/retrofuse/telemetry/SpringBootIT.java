package dev.retrofuse.telemetry;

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
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpringBootIT {
    private static final String RULES = Host.RULES + "http: {port: 0}\n";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @BeforeEach
    void isSlow() {
        Needs.minutes();
    }

    private final HttpClient client = HttpClient.newHttpClient();

    @ParameterizedTest
    @CsvSource({
        "2.7.18, web, 1.9.17, 8, true",
        "3.5.16, webflux, 1.15.12, 17, false",
        "4.2.0, webmvc, 1.18.0, 17, true",
        "4.2.0, webflux, 1.18.0, 17, true"
    })
    void theActuatorShowsAnOutageAndTheAppStaysUp(
            String boot, String web, String micrometer, int jdk, boolean usesGlobal) throws Exception {
        int port = Ports.unused();
        String site = "http://127.0.0.1:" + port;
        Jvm jvm = Host.of(
                        folder,
                        jdk,
                        "Boot",
                        "org.springframework.boot:spring-boot-starter-" + web + ":" + boot,
                        "org.springframework.boot:spring-boot-starter-actuator:" + boot,
                        "io.micrometer:micrometer-registry-prometheus:" + micrometer)
                .agent(RULES + "telemetry: micrometer")
                .options("-Dretrofuse.log-to=slf4j", "-Dserver.address=127.0.0.1", "-Dserver.port=" + port)
                .options("-Dmanagement.endpoints.web.exposure.include=health,prometheus")
                .options("-Dmanagement.endpoint.health.show-details=always", "-Dmanagement.metrics.tags.team=shop")
                .options("-Dmanagement.metrics.use-global-registry=" + usesGlobal);
        try (Child app = jvm.start("Boot").awaitOutput("Started Boot")) {
            for (String call : List.of("up", "down", "down", "slow")) {
                get(site + "/price/" + call);
            }

            await().atMost(PATIENCE).untilAsserted(() -> {
                assertThat(get(site + "/actuator/prometheus").replace(",}", "}"))
                        .contains(
                                "retrofuse_breaker_state{name=\"prices[down]\",state=\"open\",team=\"shop\"} 1.0",
                                "retrofuse_breaker_rejections_total{name=\"prices[down]\",reason=\"open\",team=\"shop\"} 1.0",
                                "retrofuse_rule_retries_total{rule=\"prices\",team=\"shop\"} 2.0",
                                "retrofuse_breaker_latency_seconds{name=\"slow\"");
                assertThat(get(site + "/actuator/health")).contains("retrofuse");
            });
            String ownMetrics = get(app.err().replaceFirst("(?s).*dashboard at (\\S+).*", "$1") + "metrics");
            assertThat(names(get(site + "/actuator/prometheus")))
                    .containsAll(names(ownMetrics).stream()
                            .filter(name -> !name.endsWith("_count"))
                            .toList());
            JsonNode health = new ObjectMapper().readTree(get(site + "/actuator/health"));
            JsonNode breakers = health.at("/components/retrofuse/details/breakers");
            assertThat(health.path("status").asText()).isEqualTo("UP");
            assertThat(breakers.fieldNames().next()).isEqualTo("prices[down]");
            assertThat(breakers.path("prices[down]").toString()).contains("OPEN", "downSince", "no route to host");

            Files.writeString(folder.resolve("retrofuse.yaml"), RULES);
            app.awaitOutput("reloaded");
            assertThat(get(site + "/actuator/prometheus") + get(site + "/actuator/health"))
                    .doesNotContain("retrofuse_", "prices[");
            assertThat(app.out().lines().filter(line -> line.contains("WARN") && !line.contains("default package")))
                    .singleElement()
                    .asString()
                    .containsPattern("dev.retrofuse +: breaker prices\\[down]: CLOSED -> OPEN");
            assertThat(app.err()).doesNotContain("CLOSED -> OPEN");
            assertThat(app.toString()).doesNotContain("fault while");
        }
    }

    private String get(String url) throws IOException, InterruptedException {
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(URI.create(url)).timeout(PATIENCE).build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(url).isEqualTo(200);
        return response.body();
    }

    private static List<String> names(String metrics) {
        return metrics.lines()
                .filter(line -> line.startsWith("retrofuse_"))
                .map(line -> line.split("[{ ]", 2)[0])
                .distinct()
                .toList();
    }
}
