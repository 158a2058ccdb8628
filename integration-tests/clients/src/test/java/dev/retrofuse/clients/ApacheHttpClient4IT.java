package dev.retrofuse.clients;

import dev.retrofuse.testing.Web;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApacheHttpClient4IT {
    private static final String PRESET = "apache-httpclient-4";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource("4.5.14, 17")
    void guardsTheClient(String version, int jdk) throws Exception {
        try (App app = App.of("apache4/Apache4.java")
                        .libraries("org.apache.httpcomponents:httpclient:" + version)
                        .jdk(jdk)
                        .inEveryBuild(jdk == 17)
                        .start();
                Web web = new Web()) {
            new Scenario(PRESET, Servers.web())
                    .style("execute", "java.io.IOException")
                    .run(app);

            web.status = 404;
            app.assertCounts("execute", web.port(), PRESET, Counts.successful(1));
            web.status = 503;
            app.assertCounts("execute", web.port(), PRESET, Counts.failed(1));
        }
    }
}
