package dev.retrofuse.clients;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApacheHttpClient5IT {
    private static final String PRESET = "apache-httpclient-5";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"5.0, 8", "5.6.5, 17"})
    void guardsTheClient(String version, int jdk) throws Exception {
        try (App app = App.of("apache5/Apache5.java")
                .libraries("org.apache.httpcomponents.client5:httpclient5:" + version)
                .jdk(jdk)
                .start()) {
            new Scenario(PRESET, Servers.web())
                    .style("execute", "java.io.IOException")
                    .run(app);

            Verdicts verdicts = new Verdicts(app, PRESET);
            int port = Servers.web().port();
            verdicts.judgesHttp("execute");
            verdicts.fails("useUpThePool", port, "ConnectionRequestTimeoutException", new Counts(1, 0, 1, 0));
            verdicts.counts("abort", port, Counts.ignored(1));
        }
    }
}
