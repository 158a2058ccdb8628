import io.grpc.CallOptions;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;

/** A request is the name of the status to answer with. The service's name has the port, to give it a breaker of its own. */
public class BlockingStub {
    private static final MethodDescriptor.Marshaller<String> TEXT = new MethodDescriptor.Marshaller<String>() {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes());
        }

        @Override
        public String parse(InputStream stream) {
            return new Scanner(stream).next();
        }
    };

    private final ManagedChannel channel;
    private final MethodDescriptor<String, String> get;

    public BlockingStub(int port) {
        channel = ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build();
        get = method("Prices" + port + "/Get");
    }

    private static MethodDescriptor<String, String> method(String name) {
        return MethodDescriptor.newBuilder(TEXT, TEXT)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(name)
                .build();
    }

    /** Starts a server for every service, and returns its port. */
    public int serve() throws IOException {
        HandlerRegistry anyService = new HandlerRegistry() {
            @Override
            public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                return ServerMethodDefinition.create(method(name), ServerCalls.asyncUnaryCall((code, answer) -> {
                    if (code.equals("OK")) {
                        answer.onNext(code);
                        answer.onCompleted();
                    } else {
                        answer.onError(Status.Code.valueOf(code).toStatus().asException());
                    }
                }));
            }
        };
        return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .fallbackHandlerRegistry(anyService)
                .build()
                .start()
                .getPort();
    }

    private String call(CallOptions options, String code) {
        return ClientCalls.blockingUnaryCall(channel, get, options, code);
    }

    public String get() {
        return call(CallOptions.DEFAULT, "OK");
    }

    public String notFound() {
        return call(CallOptions.DEFAULT, "NOT_FOUND");
    }

    public String internal() {
        return call(CallOptions.DEFAULT, "INTERNAL");
    }

    public String spentDeadline() {
        return call(CallOptions.DEFAULT.withDeadlineAfter(-1, TimeUnit.SECONDS), "OK");
    }

    public String unknownCompressor() {
        return call(CallOptions.DEFAULT.withCompression("unknown"), "OK");
    }

    public String answerTooLarge() {
        return call(CallOptions.DEFAULT.withMaxInboundMessageSize(1), "OK");
    }

    public String requestTooLarge() {
        return call(CallOptions.DEFAULT.withMaxOutboundMessageSize(1), "OK");
    }

    public String afterShutdown() {
        channel.shutdown();
        return get();
    }
}
