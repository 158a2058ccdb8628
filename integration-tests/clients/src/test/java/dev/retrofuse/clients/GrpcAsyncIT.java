package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcAsyncIT {
    private static final String PRESET = "grpc-async";
    private static final String REJECTION = "io.grpc.StatusRuntimeException";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"1.21.0, 8", "1.85.1, 17"})
    void guardsTheStubs(String version, int jdk) throws Exception {
        try (App app = App.of("grpc-async/WithServer.java", "grpc-async/Stubs.java")
                .libraries("io.grpc:grpc-stub:" + version, "io.grpc:grpc-netty-shaded:" + version)
                .jdk(jdk)
                .start()) {
            int port = Integer.parseInt(app.call("serve", Ports.unused()).text());
            Server server = () -> port;
            new Scenario(PRESET, server)
                    .key(proxy -> "shop.Prices" + proxy)
                    .style("future", REJECTION)
                    .style("async", REJECTION)
                    .run(app);

            app.configure("protect: [preset: grpc-async, preset: grpc]");
            app.assertCounts("blocking", port, PRESET, Counts.NONE);
            app.assertCounts("notFound", port, PRESET, Counts.successful(1));
            app.assertCounts("cancelled", port, PRESET, Counts.ignored(1));
            app.assertCounts("spentDeadline", port, PRESET, Counts.ignored(1));
            guardsTheStartOfAStream(app, port);
            takesATimeoutAndADelay(app, port);
            aCancelledCallLeavesTheQueue(app, port);
            assertThat(app.status().problems()).isEmpty();
        }
    }

    private static void guardsTheStartOfAStream(App app, int port) throws Exception {
        String breaker = PRESET + "[shop.Prices" + port + "]";
        for (String stream : new String[] {"stream", "quietStream", "blockingStream"}) {
            assertThat(app.assertCounts(stream, port, PRESET, Counts.successful(1)))
                    .matches(Outcome::succeeded);
        }
        app.operate(breaker, "forceOpen");
        assertThat(app.call("stream", port)).matches(outcome -> outcome.rejectedWith(REJECTION));
        assertThat(app.call("blockingStream", port)).matches(outcome -> outcome.rejectedWith(REJECTION));
        assertThat(app.call("threadThatHearsOfAFailure", port).text()).isEqualTo("the call's own");
        app.operate(breaker, "reset");

        int nobody = Ports.unused();
        app.await(
                "streams to a dead server to open its breaker",
                () -> app.call("stream", nobody),
                outcome -> outcome.rejectedWith(REJECTION));
    }

    private static void aCancelledCallLeavesTheQueue(App app, int port) throws Exception {
        app.configure("protect: [{preset: grpc-async, breaker: {rate-limit: 1/1h, max-wait: 2h}}]");
        assertThat(app.call("future", port)).matches(Outcome::succeeded);

        assertThat(app.call("endOfACancelledCall", port).text()).contains("CANCELLED");
    }

    private static void takesATimeoutAndADelay(App app, int port) throws Exception {
        app.configure("protect: [{preset: grpc-async, timeout: 50ms}]");
        assertThat(app.assertCounts("unanswered", port, PRESET, Counts.failed(1))
                        .text())
                .contains("UNAVAILABLE", "CallTimeoutException");

        app.configure("protect: [{preset: grpc-async, inject: {delay: 20ms}}]");
        assertThat(app.assertCounts("stream", port, PRESET, Counts.successful(1))
                        .text())
                .isEqualTo("price");
    }
}
