package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Web;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OkHttpIT {
    private static final String PRESET = "okhttp";

    @ParameterizedTest(name = "{0} on JDK {2}")
    @CsvSource({"okhttp:3.0.1, 2.0.0, 8", "okhttp-jvm:5.5.1, 3.0.0, 17"})
    void guardsTheClient(String okHttp, String retrofit, int jdk) throws Exception {
        boolean hasCallTimeout = jdk == 17;
        try (App app = (hasCallTimeout
                                ? App.of("okhttp/WithCallTimeout.java", "okhttp/OkHttp.java")
                                : App.of("okhttp/OkHttp.java"))
                        .libraries("com.squareup.okhttp3:" + okHttp, "com.squareup.retrofit2:retrofit:" + retrofit)
                        .jdk(jdk)
                        .inEveryBuild(jdk == 17)
                        .start();
                Web web = new Web()) {
            new Scenario(PRESET, Servers.web())
                    .style("execute", "java.io.IOException")
                    .style("enqueue", "java.io.IOException")
                    .style("retrofit", "java.io.IOException")
                    .run(app);

            app.configure("protect: [preset: okhttp]");
            web.status = 503;
            app.assertCounts("execute", web.port(), PRESET, Counts.failed(1));
            app.assertCounts("enqueue", web.port(), PRESET, Counts.failed(1));
            web.status = 404;
            app.assertCounts("enqueue", web.port(), PRESET, Counts.successful(1));
            web.status = Web.HANG;
            app.assertCounts("cancelled", web.port(), PRESET, Counts.ignored(1));
            app.assertCounts("readTimeout", web.port(), PRESET, Counts.failed(1));
            if (hasCallTimeout) {
                app.assertCounts("callTimeout", web.port(), PRESET, Counts.failed(1));
            }
            assertThat(app.status().problems()).isEmpty();
        }
    }
}
