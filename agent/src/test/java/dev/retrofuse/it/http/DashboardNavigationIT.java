package dev.retrofuse.it.http;

import static dev.retrofuse.it.http.Browser.row;
import static dev.retrofuse.it.http.Browser.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Finding a breaker on the page, and keeping hold of it. */
class DashboardNavigationIT {
    @RegisterExtension
    static final Browser page = Browser.forSlowTests();

    @TempDir
    Path folder;

    @Test
    void theFilterFindsWhatWorksTogetherAndLeavesTheTotalsAlone() throws Exception {
        String config = """
                breakers:
                  pricing: {threshold: 2, reset-timeout: 1h}
                protect:
                  - {name: quotes, method: Shop#price, breaker: pricing, key: "args[0]", fallbacks: [method: backup]}
                  - {name: shelves, method: Shop#stock, breaker: pricing}
                  - {name: other, method: Shop#hang}
                http: {port: 0}
                """;
        try (Shop shop = new Shop(folder, config)) {
            shop.trip("eu", "down");
            shop.trip("us", "down");
            page.openAndAwaitReport(shop.address());
            List<String> totals = page.texts("#states button");

            assertFinds(" PRICING[eu] ", "quotes shelves", "pricing[eu] quotes.fallback-1[eu]");
            assertFinds("fallback-1[us]", "quotes", "pricing[us] quotes.fallback-1[us]");
            assertFinds("shelves", "shelves", "pricing[eu] pricing[us] pricing");
            assertFinds("other ", "other", "other");

            assertThat(page.texts("#states button")).isEqualTo(totals).startsWith("2 open");
            assertThat(page.title()).isEqualTo("(2 not closed) Retrofuse");
        }
    }

    @Test
    void aFocusedRowKeepsItsPlaceAndFocusWhileAPageOfOthersOpens() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            for (int key = 10; key < 50; key++) {
                shop.call("host-" + key);
            }
            page.openAndAwaitReport(shop.address());
            String held = row("pricing[host-15]");
            page.run("document.querySelector(arguments[0]).focus()", held + " summary");
            double top = page.measure(held, "top");

            for (int key = 25; key < 50; key++) {
                shop.trip("host-" + key, "down");
            }

            soon(() -> assertThat(page.texts("#states button")).startsWith("25 open"));
            assertThat(page.texts("#breakers .name")).hasSize(20).startsWith("pricing[host-25]");
            assertThat(page.measure(held, "top")).isCloseTo(top, within(1.5));
            assertThat(page.text("summary:focus .name")).isEqualTo("pricing[host-15]");
        }
    }

    @Test
    void anExpandedRowStaysInPlaceUnderAStateFilterThatItNoLongerPasses() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            for (String key : List.of("a", "b", "c")) {
                shop.trip(key, "down");
            }
            page.openAndAwaitReport(shop.address());
            page.click("#states .OPEN");
            String held = row("pricing[c]");
            page.click(held + " summary");
            page.run("document.activeElement.blur()");
            double top = page.measure(held, "top");

            shop.command("reset", "pricing");

            soon(() -> assertThat(page.texts("#states button")).startsWith("0 open"));
            assertThat(page.texts("#breakers [open] .name")).containsExactly("pricing[c]");
            assertThat(page.texts("#breakers summary .badge")).containsExactly("Closed");
            assertThat(page.measure(held, "top")).isCloseTo(top, within(1.5));
        }
    }

    @Test
    void onAPhoneOpenBreakersAreOnTheFirstScreenDespiteThousandsOfOthersAndFortyErrors() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG.replace("threshold: 2", "threshold: 2, max-keys: 3000"))) {
            shop.callAThousandKeys("a");
            shop.callAThousandKeys("b");
            shop.trip("y" + "x".repeat(490) + "end", "w".repeat(2000));
            shop.trip("b999", "no route to host");
            shop.reload(Shop.CONFIG
                    + IntStream.range(0, 40)
                            .mapToObj(n -> "wrong" + n + ": 1\n")
                            .collect(joining()));
            page.resize(390, 844);

            page.openAndAwaitReport(shop.address());

            assertThat(page.texts("#map .shape")).hasSizeGreaterThan(2000);
            assertThat(page.text("#alerts")).contains("The old config is still in force.", "40 errors", "wrong39");
            assertThat(page.measure("#alerts", "height")).isLessThan(220);
            assertThat(page.measure(row("pricing[b999]") + " .reason", "bottom"))
                    .isLessThan(844);
            assertThat(page.measure("#breakers details:nth-child(2)", "height")).isLessThan(420);
            assertThat(page.run("return [document.documentElement, ...document.querySelectorAll('.reason')]"
                            + ".some(each => each.scrollWidth > each.clientWidth)"))
                    .as("anything is cut off, or scrolls sideways")
                    .isEqualTo(false);

            String shortened = page.texts("#breakers .name").get(1);
            assertThat(shortened).hasSizeLessThan(90).endsWith("end]");
            page.filter(shortened);
            assertThat(page.texts("#breakers .name")).containsExactly(shortened);
        }
    }

    private static void assertFinds(String filter, String rules, String breakers) {
        page.filter(filter);
        assertThat(String.join(" ", page.texts("#rules .name"))).isEqualTo(rules);
        assertThat(String.join(" ", page.texts("#breakers .name"))).isEqualTo(breakers);
    }
}
