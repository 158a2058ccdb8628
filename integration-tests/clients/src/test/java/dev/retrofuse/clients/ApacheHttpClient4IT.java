package dev.retrofuse.clients;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApacheHttpClient4IT {
    private static final String PRESET = "apache-httpclient-4";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"4.3, 8", "4.5.14, 17"})
    void guardsTheClient(String version, int jdk) throws Exception {
        try (App app = App.of("apache4/Apache4.java")
                .libraries("org.apache.httpcomponents:httpclient:" + version)
                .jdk(jdk)
                .inEveryBuild(jdk == 17)
                .start()) {
            new Scenario(PRESET, Servers.web())
                    .style("execute", "java.io.IOException")
                    .run(app);

            Verdicts verdicts = new Verdicts(app, PRESET);
            int port = Servers.web().port();
            verdicts.judgesHttp("execute");
            verdicts.fails("useUpThePool", port, "ConnectionPoolTimeoutException", new Counts(1, 0, 1, 0));
            verdicts.fails("abort", port, "aborted", Counts.ignored(1));
        }
    }
}
