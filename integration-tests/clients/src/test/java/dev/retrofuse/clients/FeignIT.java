package dev.retrofuse.clients;

import dev.retrofuse.testing.Web;
import org.junit.jupiter.api.Test;

class FeignIT {
    private static final String PRESET = "feign";

    @Test
    void guardsTheOldestVersion() throws Exception {
        try (App app = App.of("feign/FeignPrices.java")
                .libraries("io.github.openfeign:feign-core:9.0.0")
                .jdk(8)
                .start()) {
            guards(app);
        }
    }

    @Test
    void guardsTheNewestVersion() throws Exception {
        try (App app = App.of("feign/FeignOverApache.java", "feign/FeignPrices.java")
                .libraries("io.github.openfeign:feign-httpclient:13.17")
                .jdk(17)
                .start()) {
            guards(app).fails("useUpThePool", Servers.web().port(), "ConnectionPoolTimeout", Counts.ignored(1));
        }
    }

    private static Verdicts guards(App app) throws Exception {
        new Scenario(PRESET, Servers.web()).style("get", "feign.FeignException").run(app);

        Verdicts verdicts = new Verdicts(app, PRESET);
        verdicts.judgesHttp("get");
        try (Web web = new Web()) {
            verdicts.fails("patch", web.port(), "Invalid HTTP method", Counts.ignored(1));
            web.status = 302;
            web.redirectTo = web.uri().toString();
            verdicts.fails("post", web.port(), "HttpRetryException", Counts.ignored(1));
        }
        return verdicts;
    }
}
