package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@UnderAgent
class GrpcIT {
    /** A request is the name of the status to answer with. */
    static MethodDescriptor<String, String> methodOf(String service) {
        MethodDescriptor.Marshaller<String> text = new MethodDescriptor.Marshaller<>() {
            @Override
            public InputStream stream(String value) {
                return new ByteArrayInputStream(value.getBytes(UTF_8));
            }

            @Override
            public String parse(InputStream stream) {
                return new Scanner(stream, UTF_8).next();
            }
        };
        return MethodDescriptor.newBuilder(text, text)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(service + "/Get")
                .build();
    }

    static final class Host implements AutoCloseable {
        final AtomicInteger requests = new AtomicInteger();
        final Server server;
        final ManagedChannel channel;

        Host(String... services) throws IOException {
            NettyServerBuilder builder =
                    NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            for (String service : services) {
                builder.addService(ServerServiceDefinition.builder(service)
                        .addMethod(methodOf(service), ServerCalls.asyncUnaryCall((code, answer) -> {
                            requests.incrementAndGet();
                            if (code.equals("OK")) {
                                answer.onNext(code);
                                answer.onCompleted();
                            } else if (!code.equals("hang")) {
                                answer.onError(
                                        Status.Code.valueOf(code).toStatus().asException());
                            }
                        }))
                        .build());
            }
            server = builder.build().start();
            channel = Grpc.newChannelBuilderForAddress(
                            "127.0.0.1", server.getPort(), InsecureChannelCredentials.create())
                    .build();
        }

        String call(String service, String code) {
            return ClientCalls.blockingUnaryCall(channel, methodOf(service), CallOptions.DEFAULT, code);
        }

        @Override
        public void close() {
            channel.shutdownNow();
            server.shutdownNow();
        }
    }

    @Test
    @Given("protect: [preset: grpc]")
    void opensForTheSickServiceAloneAndClosesAgain() throws Exception {
        try (Host host = new Host("shop.Prices", "shop.Stock")) {
            host.call("shop.Prices", "OK");
            for (String code : "NOT_FOUND INVALID_ARGUMENT UNAVAILABLE RESOURCE_EXHAUSTED INTERNAL UNKNOWN DATA_LOSS"
                    .split(" ", -1)) {
                assertThatThrownBy(() -> host.call("shop.Prices", code)).hasMessage(code);
            }

            Throwable rejection = catchThrowable(() -> host.call("shop.Prices", "OK"));
            assertThat(rejection)
                    .isInstanceOf(StatusRuntimeException.class)
                    .hasCauseInstanceOf(CircuitOpenException.class);
            assertThat(Status.fromThrowable(rejection).getCode()).isEqualTo(Status.Code.UNAVAILABLE);
            assertThat(Status.trailersFromThrowable(rejection)).isNotNull();
            assertThatThrownBy(() -> ClientCalls.blockingV2UnaryCall(
                            host.channel, methodOf("shop.Prices"), CallOptions.DEFAULT, "OK"))
                    .isInstanceOf(StatusException.class);
            assertThat(host.requests).hasValue(8);
            assertThat(host.call("shop.Stock", "OK")).isEqualTo("OK");

            Reconfigured.afterResetTimeout(List.of("grpc"), () -> host.call("shop.Prices", "OK"));
            assertThat(summary("grpc[shop.Prices]")).isEqualTo("CLOSED 4 ok 5 failed 2 rejected");
            assertThat(problems("grpc")).isEmpty();
            assertThat(host.channel.shutdown().awaitTermination(30, SECONDS))
                    .as("no call is left open")
                    .isTrue();
        }
    }

    @Test
    void countsADeadlineAndAServerThatHasGone() throws Exception {
        try (Host host = new Host("shop.Slow")) {
            CallOptions soon = CallOptions.DEFAULT.withDeadlineAfter(200, MILLISECONDS);
            assertThatThrownBy(() -> ClientCalls.blockingUnaryCall(host.channel, methodOf("shop.Slow"), soon, "hang"))
                    .hasMessageStartingWith("DEADLINE_EXCEEDED");

            host.server.shutdownNow().awaitTermination();
            assertThatThrownBy(() -> host.call("shop.Slow", "OK")).isInstanceOf(StatusRuntimeException.class);

            assertThat(summary("grpc[shop.Slow]")).isEqualTo("CLOSED 2 failed");
        }
    }

    @Test
    void theCallersOwnMistakesAreNotHeldAgainstTheServer() throws Exception {
        try (Host host = new Host("shop.Well")) {
            Map.of(
                            CallOptions.DEFAULT.withDeadlineAfter(-1, SECONDS), "DEADLINE_EXCEEDED",
                            CallOptions.DEFAULT.withCompression("unknown"), "INTERNAL",
                            CallOptions.DEFAULT.withMaxInboundMessageSize(1), "RESOURCE_EXHAUSTED")
                    .forEach((options, code) -> assertThatThrownBy(() ->
                                    ClientCalls.blockingUnaryCall(host.channel, methodOf("shop.Well"), options, "OK"))
                            .hasMessageStartingWith(code));
            host.channel.shutdown();
            assertThatThrownBy(() -> host.call("shop.Well", "OK")).hasMessageStartingWith("UNAVAILABLE");

            assertThat(summary("grpc[shop.Well]")).isEqualTo("CLOSED 4 ignored");
        }
    }

    @Test
    void aKeyOfTheUsersOwnGivesEachHostItsBreaker() throws Exception {
        Reconfigured.with("protect: [{preset: grpc, key: 'args[0].authority'}]", () -> {
            try (Host host = new Host("shop.Shard")) {
                host.call("shop.Shard", "OK");

                assertThat(summary("grpc[127.0.0.1:" + host.server.getPort() + "]"))
                        .isEqualTo("CLOSED 1 ok");
            }
        });
    }
}
