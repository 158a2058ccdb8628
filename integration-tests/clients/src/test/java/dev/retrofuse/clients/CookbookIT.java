package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.Sources;
import dev.retrofuse.testing.TcpProxy;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each config of the cookbook as it is printed there, on Java 8, which has JAX-WS. */
class CookbookIT {
    @TempDir
    Path folder;

    @Test
    void eachRecipeDoesWhatItSays() throws Exception {
        try (App app = App.of(
                        "cookbook/Recipes.java",
                        "cookbook/BillingPort.java",
                        "cookbook/Ledger.java",
                        "cookbook/PriceClient.java",
                        "cookbook/ShopException.java",
                        "cookbook/Stock.java")
                .libraries(
                        "org.apache.activemq:activemq-broker:5.16.7",
                        "org.springframework:spring-webmvc:5.3.39",
                        "org.springframework:spring-test:5.3.39",
                        "javax.servlet:javax.servlet-api:4.0.1",
                        "javax.ws.rs:javax.ws.rs-api:2.1.1",
                        "org.glassfish.jersey.core:jersey-common:2.41")
                .jdk(8)
                .start()) {
            production(app);
            soap(app);
            jms(app);
            sdk(app);
            ownException(app);
            serviceUnavailable(app);
        }
    }

    private static void production(App app) throws Exception {
        app.configure(block("A production config", "yaml").replaceFirst("http: .*", ""));
        try (Web web = new Web()) {
            String price = app.call("price", web.port()).text();
            web.status = 503;

            assertThat(app.call("price", web.port()).text()).isEqualTo(price);
            assertThat(app.status().counts("partner").failed()).isPositive();
            assertThat(app.status().problems()).isEmpty();
        }
    }

    private static void soap(App app) throws Exception {
        app.configure(block("SOAP", "yaml"));
        int port = Ports.unused();
        assertThat(app.call("startSoapServer", port)).matches(Outcome::succeeded);
        app.assertCounts("soap", port, "billing", Counts.successful(1));
        app.assertCounts("soapFault", port, "billing", Counts.ignored(1));
        untilRejected(app, "soap", Ports.unused(), "javax.xml.ws.WebServiceException");
    }

    private static void jms(App app) throws Exception {
        app.configure(block("JMS", "yaml"));
        int port = Integer.parseInt(app.call("startBroker", Ports.unused()).text());
        Server broker = () -> port;
        try (TcpProxy proxy = broker.proxy()) {
            app.assertCounts("jms", proxy.port(), "jms", Counts.successful(1));
            proxy.cut();
            untilRejected(app, "jms", proxy.port(), "javax.jms.JMSException");
            proxy.restore();
            app.await("a message to be sent again", () -> app.call("jms", proxy.port()), Outcome::succeeded);
        }
    }

    private static void sdk(App app) throws Exception {
        app.configure(block("An in-house SDK", "yaml"));
        app.assertCounts("ledgerBusy", 0, "ledger", Counts.failed(1));
        app.assertCounts("ledgerDownLater", 0, "ledger", Counts.failed(1));
        app.assertCounts("ledgerWatch", 0, "ledger", Counts.NONE);
        assertThat(app.status().counts("ledger[eu]")).isEqualTo(Counts.failed(2));
        untilRejected(app, "ledgerDownLater", 0, "java.io.IOException");
    }

    private void ownException(App app) throws Exception {
        String heading = "Rejecting with the app's own exception";
        String shopException = Files.readString(Path.of("src/test/resources/apps/cookbook/ShopException.java"));
        Path extras = Sources.compile(folder, List.of("--release", "8"), block(heading, "java"), shopException);
        Files.delete(extras.resolve("ShopException.class"));
        app.configure(block(heading, "yaml").replace("extras", extras.toString()));
        app.operate("Stock.count", "forceOpen");

        assertThat(app.call("stock", 0)).matches(outcome -> outcome.rejectedWith("ShopException"));
    }

    /** The breaker is still forced open. */
    private static void serviceUnavailable(App app) throws Exception {
        String config = block("Answering 503 rather than 500", "yaml");
        app.configure(config);
        assertThat(app.call("statusOfStock", 0).text()).isEqualTo("503");

        String jaxRs = "javax.ws.rs.ServiceUnavailableException";
        app.configure(config.replaceFirst("org.springframework.*", jaxRs));
        assertThat(app.call("stock", 0)).matches(outcome -> outcome.failedWith(jaxRs));
    }

    private static void untilRejected(App app, String method, int port, String type) throws Exception {
        app.await(method + " to be rejected", () -> app.call(method, port), outcome -> outcome.rejectedWith(type));
        assertThat(app.status().problems()).isEmpty();
    }

    /** The first block of that language under the heading. */
    private static String block(String heading, String language) throws IOException {
        String page = Files.readString(Jvm.CHECKOUT.resolve("docs/cookbook.md"));
        assertThat(page).contains("# " + heading + "\n");
        String fence = "```" + language + "\n";
        int start = page.indexOf(fence, page.indexOf("# " + heading + "\n")) + fence.length();
        return page.substring(start, page.indexOf("```", start));
    }
}
