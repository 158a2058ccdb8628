package dev.retrofuse.it.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Needs;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** One headless Chromium for a class of tests. A test fails if the page's script has thrown. */
final class Browser implements BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private final boolean slow;
    private ChromeDriver driver;

    private Browser(boolean slow) {
        this.slow = slow;
    }

    static Browser forEveryBuild() {
        return new Browser(false);
    }

    static Browser forSlowTests() {
        return new Browser(true);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (slow) {
            Needs.minutes();
        }
        driver = driver == null ? start() : driver;
        resize(1280, 900);
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Asia/Tokyo"));
    }

    /** The page would go on polling, and reporting that its agent is gone. */
    @Override
    public void afterEach(ExtensionContext context) {
        if (driver != null) {
            driver.get("about:blank");
            assertThat(log()).noneMatch(line -> line.contains("Uncaught"));
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (driver != null) {
            driver.quit();
        }
    }

    static void soon(ThrowingRunnable assertion) {
        await().atMost(Shop.PATIENCE).pollDelay(Duration.ZERO).untilAsserted(assertion);
    }

    /** Selects a breaker's row. */
    static String row(String name) {
        return "#breakers [data-key='" + name + "']";
    }

    void open(URI address) {
        driver.get(address.toString());
    }

    void openAndAwaitReport(URI address) {
        open(address);
        soon(() -> assertThat(texts("#states button")).isNotEmpty());
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void prefer(String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    void click(String selector) {
        driver.findElement(By.cssSelector(selector)).click();
    }

    void filter(String text) {
        driver.findElement(By.id("search")).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
    }

    String title() {
        return driver.getTitle();
    }

    /** Read in one step, since the page changes every second. */
    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>)
                run("return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
    }

    String text(String selector) {
        return String.join("\n", texts(selector));
    }

    /** An edge or a size of an element on the screen, in pixels. */
    double measure(String selector, String property) {
        String script = "return document.querySelector(arguments[0]).getBoundingClientRect()[arguments[1]]";
        return ((Number) run(script, selector, property)).doubleValue();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** The console's lines since the last call. */
    List<String> log() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    private static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Needs.program("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Needs.program("chromedriver").toFile())
                .withTimeout(Shop.PATIENCE)
                .build();
        return new ChromeDriver(service, options);
    }
}
