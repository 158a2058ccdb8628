package dev.retrofuse.clients;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdkClientsIT {
    private static final String REJECTION = "java.io.IOException";

    @ParameterizedTest(name = "on JDK {0}")
    @ValueSource(ints = {8, 25})
    void guardsHttpUrlConnection(int jdk) throws Exception {
        guards("http-url-connection", "jdk/UrlConnection.java", jdk, "get", "post");
    }

    @ParameterizedTest(name = "on JDK {0}")
    @ValueSource(ints = {11, 25})
    void guardsHttpClient(int jdk) throws Exception {
        guards("jdk-httpclient", "jdk/JdkClient.java", jdk, "send", "sendAsync");
    }

    private static void guards(String preset, String source, int jdk, String one, String other) throws Exception {
        try (App app = App.of(source).jdk(jdk).start()) {
            new Scenario(preset, Servers.web())
                    .style(one, REJECTION)
                    .style(other, REJECTION)
                    .run(app);

            Verdicts verdicts = new Verdicts(app, preset);
            verdicts.judgesHttp(one);
            verdicts.judgesHttp(other);
        }
    }
}
