package dev.retrofuse.it.http;

import static dev.retrofuse.it.http.Browser.row;
import static dev.retrofuse.it.http.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retrofuse.agent.status.Reports;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What the page says of each kind of incident. */
class DashboardIncidentIT {
    @RegisterExtension
    static final Browser page = Browser.forSlowTests();

    @TempDir
    Path folder;

    @Test
    void aLongOutageHasItsStartItsFirstCauseAndItsPlotWhenThePageOpens() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG.replace("reset-timeout: 1h", "reset-timeout: 1ms"));
                ReverseProxy proxy = new ReverseProxy(shop)) {
            shop.trip("eu", "no route to host");
            await().atMost(Shop.PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> {
                shop.trip("eu", "later");
                return shop.logged("-> OPEN").size() > 12;
            });
            Instant start = Instant.parse("2026-03-01T10:55:00Z");
            AtomicInteger polls = new AtomicInteger();
            proxy.rewrite("/status", report -> {
                report.put(
                        "time",
                        start.plusSeconds(11 * 60)
                                .plusMillis(polls.incrementAndGet())
                                .toString());
                ((ObjectNode) Reports.named("pricing[eu]", report)).put("downSince", start.toString());
            });
            proxy.rewrite("/history", history -> {
                ArrayNode times = history.putArray("times");
                IntStream.rangeClosed(-24, 66)
                        .forEach(n -> times.add(start.plusSeconds(10L * n).toString()));
                ObjectNode calls = history.putArray("breakers").addObject().put("name", "pricing[eu]");
                for (int n = -24; n < 66; n++) {
                    calls.withArrayProperty("successful").add(n < 0 ? 50 : 0);
                    calls.withArrayProperty("rejected").add(n < 0 ? 0 : 40);
                    calls.withArrayProperty("failed").add(0);
                    calls.withArrayProperty("wouldReject").add(0);
                }
            });

            page.openAndAwaitReport(proxy.address());

            assertThat(page.text(".reason"))
                    .startsWith("down since 1 Mar 2026, 19:55:00 GMT+9 (11 min) threshold")
                    .endsWith("no route to host");
            assertThat(page.text("#pulse")).isEqualTo("Live · 1 Mar 2026, 20:06:00 GMT+9");
            String plot = row("pricing[eu]") + " .plot";
            soon(() -> assertThat(page.text(plot)).isEqualTo("peak 5 calls/s"));
            double minute = page.measure(plot + " .axis", "width") / 15;
            assertThat(page.measure(plot + " .successful", "width") / minute).isCloseTo(4, within(0.2));
            assertThat(page.measure(plot + " .rejected", "width") / minute).isCloseTo(11, within(0.2));

            page.click("#breakers summary");
            assertThat(page.texts(".cause")).hasSize(20).noneMatch(cause -> cause.contains("no route"));
            assertThat(page.texts("time"))
                    .hasSize(20)
                    .allMatch(time -> time.matches("\\d+ \\w+ \\d{4}, [\\d:]{8} GMT\\+9"));
        }
    }

    @Test
    void anObservedBreakerWouldOpenAndItsRejectionsStayApartOnceItEnforces() throws Exception {
        // Its failures reach the app, so an outer rule answers them.
        String config = Shop.RULES
                + "  - {name: outer, method: Shop#obey, breaker: {threshold: 99}, fallbacks: [value: cached]}\nhttp: {port: 0}\n";
        try (Shop shop = new Shop(folder, config.replace("key: args[0]", "key: args[0]\n    mode: observe"))) {
            shop.trip("eu", "down");
            assertThat(List.of(shop.call("eu"), shop.call("eu"), shop.call("eu")))
                    .containsOnly("live");

            page.openAndAwaitReport(shop.address());

            String eu = row("pricing[eu]");
            assertThat(page.text(eu + " summary .badge")).isEqualTo("Would open");
            assertThat(page.texts(eu + " .rejections > *")).containsExactly("0", "would reject 3");
            assertThat(page.texts("#states button")).startsWith("0 open", "0 half-open", "1 would open");
            assertThat(page.title()).isEqualTo("(1 would open) Retrofuse");

            shop.reload(config);
            shop.call("eu");

            soon(() -> assertThat(page.texts(eu + " .rejections > *")).containsExactly("1", "would reject 3"));
            assertThat(page.title()).isEqualTo("(1 not closed) Retrofuse");
            page.click(eu + " summary");
            assertThat(page.texts(eu + " .badge")).containsExactly("Open", "Would open");
        }
    }

    @Test
    void amongSixtyBreakersTheClosedOnesInTroubleComeFirstWithTheirReasons() throws Exception {
        String limited =
                "  - {name: stock, method: Shop#stock, breaker: {rate-limit: 2/1h}, fallbacks: [value: none]}\n";
        try (Shop shop = new Shop(folder, Shop.RULES + limited + "http: {port: 0}\n")) {
            for (int key = 10; key < 70; key++) {
                shop.call("host-" + key);
            }
            shop.command("close", "pricing[host-69]");
            for (int call = 0; call < 10; call++) {
                shop.trip("host-69", "down");
                shop.jvm.ask("stock\tx");
            }

            page.openAndAwaitReport(shop.address());

            assertThat(page.texts("#breakers .name")).startsWith("pricing[host-69]", "stock");
            assertThat(page.texts(".reason"))
                    .containsExactly(
                            "closed, but 100% of the last 20 calls failed: java.io.IOException: down",
                            "closed, but rejected 80% of the last 10 calls (rate-limit)");
            assertThat(page.text(row("pricing[host-69]") + " .note")).isEqualTo("held closed until reset");
            assertThat(page.texts("#states button")).startsWith("0 open", "0 half-open", "2 in trouble");
            assertThat(page.title()).isEqualTo("(2 in trouble) Retrofuse");
        }
    }

    @Test
    void onceThePrimaryRecoversItsFailedFallbackIsIdleAndAllIsClear() throws Exception {
        String config = Shop.CONFIG.replace("[value: cached]", "[method: backup, value: cached]");
        try (Shop shop = new Shop(folder, config.replace("reset-timeout: 1h", "reset-timeout: 1ms"))) {
            shop.trip("eu", "both");
            shop.trip("eu", "both");
            page.openAndAwaitReport(shop.address());
            assertThat(page.title()).isEqualTo("(2 not closed) Retrofuse");

            assertThat(shop.call("eu")).isEqualTo("live");

            soon(() -> assertThat(page.title()).isEqualTo("Retrofuse"));
            assertThat(page.texts("#states button")).startsWith("0 open", "0 half-open", "1 idle");
            assertThat(page.text(row("prices.fallback-1[eu]")))
                    .contains("Idle", "no call needs it")
                    .doesNotContain("down");
        }
    }

    @Test
    void aProbeThatHangsShowsItsAge() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG.replace("reset-timeout: 1h", "reset-timeout: 1ms"))) {
            shop.trip("eu", "down");
            page.open(shop.address());
            String note = row("pricing[eu]") + " .note";
            soon(() -> assertThat(page.text(note)).isEqualTo("ready to probe"));

            shop.jvm.ask("hang\teu");

            soon(() -> assertThat(page.text(note)).matches("probe running for [1-9]\\d? s"));
        }
    }

    @Test
    void latenciesHaveTwoDigitsAndAFittingUnit() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG);
                ReverseProxy proxy = new ReverseProxy(shop)) {
            proxy.rewrite(
                    "/status",
                    report -> ((ObjectNode) Reports.named("pricing", report).at("/observations/latencyMillis"))
                            .put("p50", 0.012287)
                            .put("p90", 25.165823)
                            .put("p99", 999.9)
                            .put("max", 1342.177279));
            page.openAndAwaitReport(proxy.address());

            page.click(row("pricing") + " summary");

            assertThat(page.texts(".detail dd")).endsWith("12 µs", "25 ms", "1 s", "1.3 s");
        }
    }
}
