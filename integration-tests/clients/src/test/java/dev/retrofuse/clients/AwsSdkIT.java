package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.TcpProxy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsSdkIT {
    private static final String PRESET = "aws-sdk";
    private static final String REJECTION = "software.amazon.awssdk.core.exception.SdkClientException";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"2.1.4, 8", "2.59.7, 17"})
    void guardsSyncAndAsyncClients(String version, int jdk) throws Exception {
        try (App app = App.of("aws/Aws.java")
                        .libraries(Stream.of("dynamodb", "s3", "sfn", "sqs", "apache-client", "netty-nio-client")
                                .map(module -> "software.amazon.awssdk:" + module + ":" + version)
                                .toArray(String[]::new))
                        .env("AWS_EC2_METADATA_DISABLED", "true")
                        .env("AWS_CONFIG_FILE", "none")
                        .env("AWS_SHARED_CREDENTIALS_FILE", "none")
                        .env("AWS_DEFAULTS_MODE", "legacy")
                        .env("AWS_ENABLE_ENDPOINT_DISCOVERY", "false")
                        .jdk(jdk)
                        .start();
                AwsStub stub = new AwsStub()) {
            new Scenario(PRESET, stub)
                    .key(port -> "dynamodb")
                    .style("sync", REJECTION)
                    .key(port -> "sfn")
                    .style("async", REJECTION)
                    .run(app);

            leavesSlowCallsAloneOnAuto(app, stub.port());
            app.configure("""
                    breakers: {lax: {threshold: 100}}
                    protect: [{preset: aws-sdk, breaker: lax}]
                    """);
            judgesAnswers(app, stub);
            judgesSilence(app, stub);
            ignoresLocalTrouble(app, stub.port());
            assertThat(app.status().problems()).isEmpty();
            app.assertNoCredentialShows();
        }
    }

    private static void leavesSlowCallsAloneOnAuto(App app, int port) throws Exception {
        for (String slow : List.of(
                "receiveMessage",
                "pollForTask",
                "download",
                "asyncDownload",
                "largeUpload",
                "asyncLargeUpload",
                "asyncFileUpload")) {
            assertThat(app.assertCounts(slow, port, PRESET, Counts.NONE)).matches(Outcome::succeeded);
        }
        for (String quick : List.of("openStream", "smallUpload", "asyncSmallUpload")) {
            assertThat(app.assertCounts(quick, port, "aws-sdk[s3]", Counts.successful(1)))
                    .matches(Outcome::succeeded);
        }
    }

    private static void judgesAnswers(App app, AwsStub stub) throws Exception {
        int port = stub.port();
        for (String style : List.of("sync", "async")) {
            stub.answerWith(400, "ResourceNotFoundException");
            app.assertCounts(style, port, "lax", Counts.successful(1));
            stub.answerWith(400, "ProvisionedThroughputExceededException");
            app.assertCounts(style, port, "lax", Counts.failed(1));
            stub.answerWith(520, "NeverSeenBefore");
            app.assertCounts(style, port, "lax", Counts.failed(1));

            stub.answerWith(503, "ServiceUnavailable");
            stub.requests.set(0);
            app.assertCounts(style, port, "lax", Counts.failed(1));
            assertThat(stub.requests).as("the call and the SDK's retries").hasValue(3);
        }
        stub.answerWith(200, "");
        app.assertCounts("receiveMessage", port, "lax[sqs]", Counts.successful(1));
    }

    private static void judgesSilence(App app, AwsStub stub) throws Exception {
        try (TcpProxy silent = stub.proxy()) {
            silent.freeze();
            for (String timeout : List.of("apiTimeout", "asyncAttemptTimeout", "asyncReadTimeout")) {
                app.assertCounts(timeout, silent.port(), "lax", Counts.failed(1));
            }
        }
    }

    private static void ignoresLocalTrouble(App app, int port) throws Exception {
        for (String local :
                List.of("noCredentials", "closedClient", "downloadToMissingFolder", "asyncDownloadToMissingFolder")) {
            app.assertCounts(local, port, "lax", Counts.ignored(1));
        }
        app.assertCounts("fullPool", port, "lax", new Counts(1, 0, 1, 0));
        try (TcpProxy silent = new TcpProxy(port)) {
            silent.freeze();
            app.assertCounts("asyncFullPool", silent.port(), "lax", Counts.ignored(2));
        }
    }
}
