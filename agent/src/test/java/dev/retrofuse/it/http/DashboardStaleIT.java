package dev.retrofuse.it.http;

import static dev.retrofuse.it.http.Browser.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The page must never call an old report live. */
class DashboardStaleIT {
    @RegisterExtension
    static final Browser page = Browser.forSlowTests();

    @TempDir
    Path folder;

    @Test
    void anyAnswerButAFreshReportRaisesTheNoticeAndKeepsTheLastReport() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG);
                ReverseProxy proxy = new ReverseProxy(shop)) {
            shop.trip("eu", "down");
            proxy.answer("/history", 200, "{\"times\": []}");
            page.openAndAwaitReport(proxy.address());
            String report = shop.get("/status");

            proxy.answer("/status", 502, "{\"message\": \"Bad Gateway\"}");
            assertStale("HTTP 502");
            proxy.answer("/status", 200, "<html>Log in</html>");
            assertStale("not the agent's report");
            proxy.answer("/status", 503, report);
            assertStale("HTTP 503");
            proxy.answer("/status", 200, "{\"time\": \"2026-03-01T10:55:00Z\", \"breakers\": [1], \"rules\": []}");
            assertStale("not the agent's report");
            proxy.answer("/status", 200, report);
            assertStale("caching");

            proxy.passOn("/status");
            assertLive();
        }
    }

    @Test
    void aFrozenJvmIsNoticedBeforeTheRequestIsGivenUp() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.trip("eu", "down");
            page.openAndAwaitReport(shop.address());

            signal("STOP", shop);
            try {
                // It takes up to 3 s. The rest is for a busy machine, and is less than the 10 s after which it gives
                // up.
                await().atMost(Duration.ofSeconds(8)).until(() -> page.title().contains("NOT LIVE"));
                assertStale("may be frozen");
            } finally {
                signal("CONT", shop);
            }
            assertLive();
        }
    }

    @Test
    void theNoticeComesBeforeAnyReportTooAndASlowReportStillLoads() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG);
                ReverseProxy proxy = new ReverseProxy(shop)) {
            shop.trip("eu", "down");
            CountDownLatch noticed = new CountDownLatch(1);
            AtomicInteger requests = new AtomicInteger();
            proxy.on("/status", exchange -> {
                if (requests.incrementAndGet() > 1) {
                    new CountDownLatch(1).await();
                }
                noticed.await();
                exchange.sendResponseHeaders(200, 0);
                // For longer than the page waits for a silent agent.
                for (int second = 0; second < 11; second++) {
                    exchange.getResponseBody().write(" ".repeat(2000).getBytes(UTF_8));
                    exchange.getResponseBody().flush();
                    Thread.sleep(1000);
                }
                exchange.getResponseBody().write(shop.get("/status").getBytes(UTF_8));
            });

            page.open(proxy.address());
            soon(() -> assertThat(page.text("#stale")).contains("not live", "No report has come yet."));
            assertThat(page.title()).isEqualTo("(NOT LIVE) Retrofuse");
            noticed.countDown();

            soon(() -> assertThat(page.texts("#breakers .name")).contains("pricing[eu]"));
        }
    }

    private static void assertStale(String reason) {
        soon(() -> assertThat(page.text("#stale")).contains("not live", reason, "how things stood at"));
        assertThat(page.title()).isEqualTo("(NOT LIVE) Retrofuse");
        assertThat(page.text("#pulse")).isEqualTo("Reconnecting");
        assertThat(page.texts("#states button")).startsWith("1 open");
    }

    private static void assertLive() {
        soon(() ->
                assertThat(List.of(page.title(), page.text("#stale"))).containsExactly("(1 not closed) Retrofuse", ""));
    }

    private static void signal(String name, Shop shop) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + shop.jvm.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
