package dev.retrofuse.it.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.it.RedisServer;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.SkipEachTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import redis.clients.jedis.Jedis;

/** The page, in headless Chromium. */
@ExtendWith(SkipEachTest.class)
class DashboardIT {
    private static ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Needs.program("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(Needs.program("chromedriver").toFile())
                .withTimeout(Shop.PATIENCE)
                .build();
        browser = new ChromeDriver(driver, options);
    }

    @AfterAll
    static void quitBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    /** The last test's page would go on polling, and reporting that its agent is gone. */
    @BeforeEach
    void startBlank() {
        browser.get("about:blank");
        browser.manage().logs().get("browser");
    }

    @Test
    void itFollowsAnOutageLiveAndSaysWhenTheAgentIsGone() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.call("eu");
            browser.get(shop.address().toString());
            soon(() -> assertThat(texts("#states button")).containsExactly("0 open", "0 half-open", "3 closed"));
            assertThat(texts("#alerts p")).containsExactly("Rules that protect nothing yet: absent");

            shop.trip("eu", "no route to host");
            shop.call("eu");

            soon(() -> assertThat(texts("#breakers details:first-child summary .number"))
                    .containsExactly("1", "2", "1"));
            assertThat(texts("#breakers summary .badge")).containsExactly("Open", "Closed", "Closed");
            assertThat(texts(".cause")).singleElement().asString().contains("threshold", "no route to host");
            assertThat(texts(".plot .failed:not([d='']), .plot .rejected:not([d=''])"))
                    .hasSize(2);
            soon(() -> assertThat(texts("#rules .fallback span")).containsExactly("1: value", "3", "0", "0"));
            assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();

            shop.reload("protect: [");
            soon(() -> assertThat(texts("#alerts b")).contains("The config was not reloaded. "));
            shop.jvm.finish();
            soon(() -> assertThat(texts("#alerts b")).contains("The agent does not answer. "));
        }
    }

    @Test
    void autoExplainsItselfAndAbsentPresetsRaiseNoAlert() throws Exception {
        try (Shop shop = new Shop(folder, Shop.ON_AUTO)) {
            shop.tripOnAuto("eu", "us");

            browser.get(shop.address().toString());

            soon(() -> assertThat(texts(".explanation")).anyMatch(text -> text.contains("s is usual")));
            assertThat(texts(".explanation").get(0)).matches("refusing all but probes: \\d+ failures in a row.*");
            assertThat(texts(".detail dl").get(0)).contains("usual latencynot known", "running0");
            assertThat(texts("#rules .name")).containsExactly("prices");
            assertThat(texts("#alerts p")).isEmpty();
            assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
        }
    }

    @Test
    void markupInAKeyOrAMessageStaysText() throws Exception {
        String key = "\"><img src=x onerror=window.ran=1>";
        String message = "</p><script>window.ran=1</script><u>&amp;";
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.trip(key, message);

            browser.get(shop.address().toString());

            soon(() -> assertThat(texts("#breakers .name")).contains("pricing[" + key + "]"));
            assertThat(texts(".detail p")).containsExactly("java.io.IOException: " + message);
            assertThat(texts("img, u, main script")).isEmpty();
            assertThat(browser.executeScript("return window.ran")).isNull();
        }
    }

    @Test
    void amongAThousandBreakersTheOpenOneComesFirstAndAnyCanBeFound() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.callAThousandKeys("host-");
            shop.trip("host-777", "down");

            browser.get(shop.address().toString());

            soon(() -> assertThat(texts("#breakers .name")).hasSize(20).startsWith("pricing[host-777]"));
            assertThat(texts("#map .shape")).hasSize(1002);
            browser.findElement(By.cssSelector("#breakers summary")).click();
            assertThat(texts(".cause")).hasSize(1);
            browser.findElement(By.cssSelector("#breakers .more")).click();
            assertThat(texts("#breakers .name")).hasSize(120);
            browser.findElement(By.cssSelector("#states .OPEN")).click();
            assertThat(texts("#breakers .name")).containsExactly("pricing[host-777]");
            browser.findElement(By.cssSelector("#states .OPEN")).click();
            browser.findElement(By.id("search")).sendKeys("HOST-123");
            assertThat(texts("#breakers .name")).containsExactly("pricing[host-123]");
        }
    }

    @Test
    void itFollowsTheSystemsLightOrDarkScheme() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            browser.get(shop.address().toString());

            assertThat(backgroundIn("dark")).isEqualTo("rgb(16, 19, 23)");
            assertThat(backgroundIn("light")).isEqualTo("rgb(244, 245, 247)");
        }
    }

    private static Object backgroundIn(String scheme) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        return browser.executeScript("return getComputedStyle(document.body).backgroundColor");
    }

    /** Read in one step, since the page changes every second. */
    @SuppressWarnings("unchecked")
    private static List<String> texts(String selector) {
        return (List<String>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
    }

    private static void soon(ThrowingRunnable assertion) {
        await().atMost(Shop.PATIENCE).untilAsserted(assertion);
    }

    @Test
    void itShowsTheFleetsConnectionAndWhatTheFleetOpened() throws Exception {
        try (RedisServer redis = new RedisServer(folder);
                Shop shop = new Shop(
                        folder, Shop.CONFIG + "\nfleet: {url: '" + redis.url() + "', group: shops, quorum: 1}")) {
            shop.call("eu");
            browser.get(shop.address().toString());
            soon(() -> assertThat(texts("#alerts b")).contains("Not connected to the fleet. "));

            try (Jedis client = redis.start().client()) {
                soon(() -> assertThat(texts("#alerts p")).contains("Connected to the fleet: group shops, quorum 1."));
                client.publish(
                        "retrofuse:1:{shops}:db0", (System.currentTimeMillis() + 600_000) + "|1|other|1|pricing[eu]");
            }

            soon(() -> assertThat(texts("#breakers summary .tag")).containsExactly("by the fleet"));
        }
    }
}
