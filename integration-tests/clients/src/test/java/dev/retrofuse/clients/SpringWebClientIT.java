package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Web;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpringWebClientIT {
    private static final String PRESET = "spring-webclient";
    private static final String WEBFLUX = "org.springframework:spring-webflux:";
    private static final String REQUEST_EXCEPTION =
            "org.springframework.web.reactive.function.client.WebClientRequestException";

    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource({
        "5.1.0.RELEASE, reactor-netty:0.8.0.RELEASE, java.net.ConnectException",
        "5.3.39, reactor-netty-http:1.0.48, " + REQUEST_EXCEPTION
    })
    void guardsSpring5(String version, String netty, String rejection) throws Exception {
        try (App app = App.of("spring/Reactive.java")
                .libraries(WEBFLUX + version, "io.projectreactor.netty:" + netty)
                .jdk(8)
                .start()) {
            guards(app, rejection);
        }
    }

    @Test
    void guardsTheNewestVersion() throws Exception {
        try (App app = App.of("spring/ReactivePools.java", "spring/Reactive.java")
                        .libraries(
                                WEBFLUX + "7.1.0",
                                "org.springframework:spring-context:7.1.0",
                                "io.projectreactor.netty:reactor-netty-http:1.4.0",
                                "org.eclipse.jetty:jetty-reactive-httpclient:4.1.0",
                                "org.apache.httpcomponents.client5:httpclient5:5.6.5",
                                "org.apache.httpcomponents.core5:httpcore5-reactive:5.4.4")
                        .jdk(17)
                        .start();
                Web mute = new Web()) {
            Verdicts verdicts = guards(app, REQUEST_EXCEPTION);

            mute.status = Web.HANG;
            verdicts.fails("useUpApachesPool", mute.port(), "DeadlineTimeoutException", Counts.ignored(1));
            // Whether one request or two find Jetty's queue full depends on how soon it connects.
            Counts before = app.status().total(PRESET);
            assertThat(app.call("useUpJettysPool", mute.port()).text()).contains("Max requests");
            app.await(
                    "Jetty's refusal to be ignored",
                    () -> app.status().total(PRESET).minus(before),
                    counts -> counts.ignored() > 0 && counts.failed() == 0);
        }
    }

    private static Verdicts guards(App app, String rejection) throws Exception {
        new Scenario(PRESET, Servers.web()).style("get", rejection).run(app);

        Verdicts verdicts = new Verdicts(app, PRESET);
        verdicts.judgesHttp("get");
        verdicts.fails("postWhatCannotBeWritten", Servers.web().port(), "UnsupportedMediaType", Counts.ignored(1));
        return verdicts;
    }
}
