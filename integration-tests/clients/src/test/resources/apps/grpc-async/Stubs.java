import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Calls as generated stubs do. The service is named after the port, and answers with the status that it is sent. */
public class Stubs {
    private final ManagedChannel channel;
    private final int port;

    public Stubs(int port) {
        this.port = port;
        channel = NettyChannelBuilder.forAddress(new InetSocketAddress("127.0.0.1", port))
                .usePlaintext()
                .build();
    }

    static MethodDescriptor<String, String> method(String name, MethodType type) {
        MethodDescriptor.Marshaller<String> text = new MethodDescriptor.Marshaller<String>() {
            @Override
            public InputStream stream(String value) {
                return new ByteArrayInputStream(value.getBytes(UTF_8));
            }

            @Override
            public String parse(InputStream stream) {
                return new Scanner(stream, "UTF-8").next();
            }
        };
        return MethodDescriptor.newBuilder(text, text).setFullMethodName(name).setType(type).build();
    }

    public Future<String> future() {
        return ClientCalls.futureUnaryCall(newCall(MethodType.UNARY), "OK");
    }

    public Future<String> async() {
        Answer answer = new Answer();
        ClientCalls.asyncUnaryCall(newCall(MethodType.UNARY), "OK", answer);
        return answer;
    }

    public String blocking() {
        return ClientCalls.blockingUnaryCall(channel, method(MethodType.UNARY), CallOptions.DEFAULT, "OK");
    }

    public Future<String> notFound() {
        return ClientCalls.futureUnaryCall(newCall(MethodType.UNARY), "NOT_FOUND");
    }

    public Future<String> unanswered() {
        return ClientCalls.futureUnaryCall(newCall(MethodType.UNARY), "QUIET");
    }

    public boolean cancelled() {
        return unanswered().cancel(true);
    }

    public Future<String> endOfACancelledCall() {
        Answer answer = new Answer();
        ClientCall<String, String> call = newCall(MethodType.UNARY);
        ClientCalls.asyncUnaryCall(call, "OK", answer);
        call.cancel("unwanted", null);
        return answer.exceptionally(Throwable::toString);
    }

    public Future<String> spentDeadline() {
        CallOptions late = CallOptions.DEFAULT.withDeadlineAfter(-1, TimeUnit.SECONDS);
        return ClientCalls.futureUnaryCall(channel.newCall(method(MethodType.UNARY), late), "OK");
    }

    public Future<String> stream() {
        Answer answer = new Answer();
        StreamObserver<String> requests = ClientCalls.asyncBidiStreamingCall(newCall(MethodType.BIDI_STREAMING), answer);
        requests.onNext("OK");
        requests.onCompleted();
        return answer;
    }

    public void quietStream() {
        ClientCalls.asyncServerStreamingCall(newCall(MethodType.SERVER_STREAMING), "QUIET", new Answer());
    }

    public String blockingStream() {
        return ClientCalls.blockingServerStreamingCall(
                        channel, method(MethodType.SERVER_STREAMING), CallOptions.DEFAULT, "OK")
                .next();
    }

    public Future<String> threadThatHearsOfAFailure() {
        CallOptions own = CallOptions.DEFAULT.withExecutor(task -> new Thread(task, "the call's own").start());
        Answer answer = new Answer() {
            @Override
            public void onError(Throwable error) {
                complete(Thread.currentThread().getName());
            }
        };
        ClientCalls.asyncUnaryCall(channel.newCall(method(MethodType.UNARY), own), "OK", answer);
        return answer;
    }

    private ClientCall<String, String> newCall(MethodType type) {
        // Its back-off after an outage would take most of the test's time.
        channel.resetConnectBackoff();
        return channel.newCall(method(type), CallOptions.DEFAULT);
    }

    private MethodDescriptor<String, String> method(MethodType type) {
        return method("shop.Prices" + port + "/Get", type);
    }

    private static class Answer extends CompletableFuture<String> implements StreamObserver<String> {
        private String last;

        @Override
        public void onNext(String value) {
            last = value;
        }

        @Override
        public void onError(Throwable error) {
            completeExceptionally(error);
        }

        @Override
        public void onCompleted() {
            complete(last);
        }
    }
}
