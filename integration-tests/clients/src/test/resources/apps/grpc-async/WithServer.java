import io.grpc.HandlerRegistry;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetSocketAddress;

public class WithServer extends Stubs {
    public WithServer(int port) {
        super(port);
    }

    /** Serves any method, and gives its port. */
    public int serve() throws IOException {
        HandlerRegistry any = new HandlerRegistry() {
            @Override
            public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                return ServerMethodDefinition.create(
                        method(name, MethodType.UNARY), ServerCalls.asyncUnaryCall((code, answer) -> {
                            if (code.equals("OK")) {
                                answer.onNext("price");
                                answer.onCompleted();
                            } else if (!code.equals("QUIET")) {
                                answer.onError(Status.Code.valueOf(code).toStatus().asRuntimeException());
                            }
                        }));
            }
        };
        return NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .fallbackHandlerRegistry(any)
                .build()
                .start()
                .getPort();
    }
}
