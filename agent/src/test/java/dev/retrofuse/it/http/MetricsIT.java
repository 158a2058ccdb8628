package dev.retrofuse.it.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsIT {
    @TempDir
    Path folder;

    @Test
    void anOutageShowsInTheMetricsAndEachIsDocumented() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.trip("eu", "down");
            shop.call("eu");
            await().atMost(Shop.PATIENCE)
                    .untilAsserted(() -> assertThat(shop.get("/metrics"))
                            .contains("retrofuse_breaker_transitions_total{name=\"pricing[eu]\",state=\"open\"} 1.0"));

            String metrics = shop.get("/metrics");

            assertThat(metrics.lines()).containsAll("""
                    retrofuse_breaker_state{name="pricing[eu]",state="open"} 1.0
                    retrofuse_breaker_state{name="pricing[eu]",state="closed"} 0.0
                    retrofuse_breaker_calls_total{name="pricing[eu]",outcome="failed"} 2.0
                    retrofuse_breaker_calls_total{name="pricing[eu]",outcome="rejected"} 1.0
                    retrofuse_breaker_calls_total{name="pricing",outcome="successful"} 1.0
                    retrofuse_breaker_failure_ratio{name="pricing[eu]"} 1.0
                    retrofuse_breaker_latency_seconds_count{name="pricing[eu]"} 2
                    retrofuse_fallback_calls_total{fallback="1: value",outcome="answered",rule="prices"} 3.0
                    retrofuse_rule_status{rule="prices",status="active"} 1.0
                    retrofuse_rule_status{rule="absent",status="waiting"} 1.0
                    retrofuse_rule_injecting{rule="prices"} 0.0
                    retrofuse_config_reload_failed 0.0
                    """.lines().toList());
            assertDocumented(metrics);
        }
    }

    @Test
    void autoShowsWhatEachKeyHasLearntAndAbsentPresetsShowNothing() throws Exception {
        try (Shop shop = new Shop(folder, Shop.ON_AUTO)) {
            shop.tripOnAuto("eu", "us");
            await().atMost(Shop.PATIENCE)
                    .until(() -> shop.status()
                                    .at("/breakers/1/auto/usualLatencyMillis")
                                    .asDouble()
                            > 0);

            String metrics = shop.get("/metrics");

            assertThat(series(metrics))
                    .contains(
                            "retrofuse_breaker_auto_usual_latency_seconds{name=\"prices[eu]\"}",
                            "retrofuse_breaker_auto_usual_rate{name=\"prices[eu]\"}",
                            "retrofuse_breaker_auto_running_calls{name=\"prices[us]\"}",
                            "retrofuse_breaker_auto_overdue_calls{name=\"prices[us]\"}")
                    .doesNotContain("retrofuse_breaker_auto_usual_latency_seconds{name=\"prices[us]\"}");
            assertThat(metrics).doesNotContain("hikari", "\"waiting\"} 1");
            assertDocumented(metrics);
            assertThat(shop.status().findValuesAsText("explanation"))
                    .anyMatch(text -> text.matches("refusing nothing: .+s is usual.*"))
                    .anyMatch(text -> text.matches("refusing all but probes: \\d+ failures in a row.*"));
        }
    }

    @Test
    void promtoolAcceptsThemWhateverTheKeysHold() throws Exception {
        Path promtool = Needs.program("promtool");
        String bothKinds = Shop.RULES + "  - {method: Shop#obey, breaker: auto}\nhttp: {port: 0}\n";
        try (Shop shop = new Shop(folder, bothKinds)) {
            shop.trip("\"} 1NEWLINE# back\\slash é 日本 🙂", "down");
            shop.jvm.ask("halves");
            String metrics = shop.get("/metrics");
            Path scrape = Files.writeString(folder.resolve("scrape.txt"), metrics);

            Process check = new ProcessBuilder(promtool.toString(), "check", "metrics")
                    .redirectInput(scrape.toFile())
                    .redirectErrorStream(true)
                    .start();

            assertThat(check.getInputStream()).isEmpty();
            assertThat(check.waitFor()).isZero();
            assertThat(metrics).contains("日本 🙂");
            assertThat(series(metrics)).doesNotHaveDuplicates();
        }
    }

    @Test
    void reloadsKeepTheTotalsAndLeaveNoStaleOrDoubleSeries() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.trip("eu", "down");
            List<String> before = series(shop.get("/metrics"));

            shop.reload(
                    Shop.CONFIG
                            .replace("absent", "renamed")
                            .replace(
                                    "[value: cached]",
                                    "[method: nowhere, value: cached]\n    inject: {rate: 100%, exception: java.io.IOException}"));
            shop.call("us");
            assertThat(shop.get("/metrics"))
                    .doesNotContain("absent")
                    .contains("retrofuse_rule_injecting{rule=\"prices\"} 1.0")
                    .contains("retrofuse_rule_problems{rule=\"prices\"} 1.0");
            shop.reload("protect: [");
            assertThat(shop.get("/metrics")).contains("retrofuse_config_reload_failed 1.0");
            shop.reload(Shop.CONFIG);

            String metrics = shop.get("/metrics");
            assertThat(series(metrics))
                    .filteredOn(series -> !series.contains("[us]"))
                    .doesNotHaveDuplicates()
                    .isEqualTo(before);
            assertThat(metrics)
                    .contains("retrofuse_config_reload_failed 0.0")
                    .contains("retrofuse_breaker_calls_total{name=\"pricing[eu]\",outcome=\"failed\"} 2.0");
        }
    }

    private static void assertDocumented(String metrics) {
        assertThat(Jvm.CHECKOUT.resolve("docs/http.md"))
                .content(StandardCharsets.UTF_8)
                .contains(metrics.lines()
                        .filter(line -> line.startsWith("# TYPE"))
                        .map(line -> "`" + line.split(" ", -1)[2] + "`")
                        .toList());
    }

    private static List<String> series(String metrics) {
        return metrics.lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .toList();
    }
}
