package dev.retrofuse.clients;

import dev.retrofuse.testing.Ports;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcIT {
    private static final String PRESET = "grpc";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"1.21.0, 8", "1.85.1, 17"})
    void guardsABlockingStub(String version, int jdk) throws Exception {
        try (App app = App.of("grpc/BlockingStub.java")
                .libraries("io.grpc:grpc-stub:" + version, "io.grpc:grpc-netty-shaded:" + version)
                .jdk(jdk)
                .start()) {
            int port = Integer.parseInt(app.call("serve", Ports.unused()).text());
            new Scenario(PRESET, () -> port)
                    .key(proxy -> "Prices" + proxy)
                    .style("get", "io.grpc.StatusRuntimeException")
                    .run(app);

            Verdicts verdicts = new Verdicts(app, PRESET);
            verdicts.fails("notFound", port, "NOT_FOUND", Counts.successful(1));
            verdicts.fails("internal", port, "INTERNAL", Counts.failed(1));
            verdicts.fails("spentDeadline", port, "DEADLINE_EXCEEDED", Counts.ignored(1));
            verdicts.fails("unknownCompressor", port, "compressor", Counts.ignored(1));
            verdicts.fails("answerTooLarge", port, "maximum size", Counts.ignored(1));
            verdicts.fails("requestTooLarge", port, "too large", Counts.ignored(1));
            verdicts.fails("afterShutdown", port, "shutdown", Counts.ignored(1));
        }
    }
}
