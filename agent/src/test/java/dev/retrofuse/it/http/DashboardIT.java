package dev.retrofuse.it.http;

import static dev.retrofuse.it.http.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.it.RedisServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** The page, in headless Chromium. */
class DashboardIT {
    @RegisterExtension
    static final Browser page = Browser.forEveryBuild();

    @TempDir
    Path folder;

    @Test
    void itFollowsAnOutageLiveAndSaysWhenTheAgentIsGone() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.call("eu");
            page.open(shop.address());
            soon(() -> assertThat(page.texts("#states button")).containsExactly("0 open", "0 half-open", "3 closed"));
            assertThat(page.texts("#alerts p")).containsExactly("Rules that protect nothing yet: absent");

            shop.trip("eu", "no route to host");
            shop.call("eu");

            soon(() -> assertThat(page.texts("#breakers details:first-child summary .number"))
                    .containsExactly("1", "2", "1"));
            assertThat(page.texts("#breakers summary .badge")).containsExactly("Open", "Closed", "Closed");
            assertThat(page.texts(".reason")).singleElement().asString().contains("threshold", "no route to host");
            soon(() -> assertThat(page.texts(".plot .failed:not([d='']), .plot .rejected:not([d=''])"))
                    .hasSize(2));
            soon(() -> assertThat(page.texts("#rules .fallback span")).containsExactly("1: value", "3", "0", "0"));
            assertThat(page.log()).isEmpty();

            shop.reload("protect: [");
            soon(() -> assertThat(page.texts("#alerts b"))
                    .contains("The config file was refused. The old config is still in force."));
            shop.jvm.finish();
            soon(() -> assertThat(page.text("#stale")).contains("The agent does not answer."));
        }
    }

    @Test
    void autoExplainsItselfAndAbsentPresetsRaiseNoAlert() throws Exception {
        try (Shop shop = new Shop(folder, Shop.ON_AUTO)) {
            shop.tripOnAuto("eu", "us");

            page.open(shop.address());

            soon(() -> assertThat(page.texts(".explanation")).anyMatch(text -> text.contains("s is usual")));
            assertThat(page.texts(".explanation").get(0)).matches("refusing all but probes: \\d+ failures in a row.*");
            page.click("#breakers summary");
            assertThat(page.texts(".detail dl").get(0)).contains("usual latencynot known", "running0");
            assertThat(page.texts("#rules .name")).containsExactly("prices");
            assertThat(page.texts("#alerts p")).isEmpty();
            assertThat(page.log()).isEmpty();
        }
    }

    @Test
    void markupInAKeyOrAMessageStaysText() throws Exception {
        String key = "\"><img src=x onerror=window.ran=1>";
        String message = "</p><script>window.ran=1</script><u>&amp;";
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.trip(key, message);

            page.open(shop.address());

            soon(() -> assertThat(page.texts("#breakers .name")).contains("pricing[" + key + "]"));
            page.click("#breakers summary");
            assertThat(page.text(".reason")).endsWith(message);
            assertThat(page.texts(".detail p")).containsExactly("java.io.IOException: " + message);
            assertThat(page.texts("img, u, main script")).isEmpty();
            assertThat(page.run("return window.ran")).isNull();
        }
    }

    @Test
    void amongAThousandBreakersTheOpenOneComesFirstAndAnyCanBeFound() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.callAThousandKeys("host-");
            shop.trip("host-777", "down");

            page.open(shop.address());

            soon(() -> assertThat(page.texts("#breakers .name")).hasSize(20).startsWith("pricing[host-777]"));
            assertThat(page.texts("#map .shape")).hasSize(1002);
            page.click("#breakers summary");
            assertThat(page.texts(".cause")).hasSize(1);
            page.click("#breakers .more");
            assertThat(page.texts("#breakers .name")).hasSize(120);
            page.click("#states .OPEN");
            assertThat(page.texts("#breakers .name")).containsExactly("pricing[host-777]");
            page.click("#states .OPEN");
            page.filter("HOST-123");
            assertThat(page.texts("#breakers .name")).containsExactly("pricing[host-123]");
        }
    }

    @Test
    void itFollowsTheSystemsLightOrDarkScheme() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            page.open(shop.address());

            assertThat(backgroundIn("dark")).isEqualTo("rgb(16, 19, 23)");
            assertThat(backgroundIn("light")).isEqualTo("rgb(244, 245, 247)");
        }
    }

    @Test
    void itShowsTheFleetsConnectionAndWhatTheFleetOpened() throws Exception {
        try (RedisServer redis = new RedisServer(folder);
                Shop shop = new Shop(
                        folder, Shop.CONFIG + "\nfleet: {url: '" + redis.url() + "', group: shops, quorum: 1}")) {
            shop.call("eu");
            page.open(shop.address());
            soon(() -> assertThat(page.texts("#alerts b")).contains("Not connected to the fleet."));

            try (Jedis client = redis.start().client()) {
                soon(() ->
                        assertThat(page.texts("#alerts p")).contains("Connected to the fleet: group shops, quorum 1."));
                client.publish(
                        "retrofuse:1:{shops}:db0", (System.currentTimeMillis() + 600_000) + "|1|other|1|pricing[eu]");
            }

            soon(() -> assertThat(page.texts("#breakers summary .tag")).containsExactly("by the fleet"));
        }
    }

    private static Object backgroundIn(String scheme) {
        page.prefer(scheme);
        return page.run("return getComputedStyle(document.body).backgroundColor");
    }
}
