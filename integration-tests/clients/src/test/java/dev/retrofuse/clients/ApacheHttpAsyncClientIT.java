package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Web;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApacheHttpAsyncClientIT {
    private static final String PRESET = "apache-httpasyncclient";

    @ParameterizedTest(name = "{1} on JDK {2}")
    @CsvSource({
        "ApacheAsync4, org.apache.httpcomponents:httpasyncclient:4.0.2, 8",
        "ApacheAsync4, org.apache.httpcomponents:httpasyncclient:4.1.5, 17",
        "ApacheAsync5, org.apache.httpcomponents.client5:httpclient5:5.0.4, 8",
        "ApacheAsync5, org.apache.httpcomponents.client5:httpclient5:5.6.5, 17"
    })
    void guardsTheClient(String main, String library, int jdk) throws Exception {
        try (App app = App.of("apache-async/" + main + ".java")
                        .libraries(library)
                        .jdk(jdk)
                        .start();
                Web web = new Web()) {
            new Scenario(PRESET, Servers.web())
                    .style("future", "java.io.IOException")
                    .style("callback", "java.io.IOException")
                    .run(app);

            app.configure("protect: [preset: apache-httpasyncclient]");
            web.status = 500;
            app.assertCounts("future", web.port(), PRESET, Counts.failed(1));
            app.assertCounts("callback", web.port(), PRESET, Counts.failed(1));
            web.status = 404;
            app.assertCounts("callback", web.port(), PRESET, Counts.successful(1));
            web.status = Web.HANG;
            app.assertCounts("ownFullPool", web.port(), PRESET, Counts.ignored(2));
            assertThat(app.status().problems()).isEmpty();
        }
    }
}
