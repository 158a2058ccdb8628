package dev.retrofuse.clients;

import dev.retrofuse.testing.Web;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpringRestIT {
    private static final String PRESET = "spring-rest";
    private static final String REJECTION = "org.springframework.web.client.ResourceAccessException";

    @ParameterizedTest(name = "{0} on JDK {2}")
    @CsvSource({
        "4.3.0.RELEASE, org.apache.httpcomponents:httpclient:4.5.14, 8",
        "5.3.39, org.apache.httpcomponents:httpclient:4.5.14, 8",
        "7.1.0, org.apache.httpcomponents.client5:httpclient5:5.6.5, 17"
    })
    void guardsRestTemplate(String version, String apache, int jdk) throws Exception {
        try (App app = App.of("spring/Rest.java")
                        .libraries("org.springframework:spring-web:" + version, apache)
                        .jdk(jdk)
                        .start();
                Web web = new Web()) {
            new Scenario(PRESET, Servers.web())
                    .style("get", REJECTION)
                    .style("postOverApache", REJECTION)
                    .run(app);

            Verdicts verdicts = new Verdicts(app, PRESET);
            verdicts.judgesHttp("get");
            verdicts.judgesHttp("post");
            // HttpURLConnection will not send the body again, and throws, but the status can still be read.
            web.status = 401;
            verdicts.counts("post", web.port(), Counts.successful(1));
        }
    }
}
