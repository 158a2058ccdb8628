package dev.retrofuse.agent.guard.async.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.guard.call.AsyncSource;
import dev.retrofuse.agent.guard.call.Attempt;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges a unary call by how it closes, and a stream by how it starts. The app's listener hears everything. */
final class JudgingListener extends ForwardingClientCallListener.SimpleForwardingClientCallListener<Object> {
    /**
     * A healthy stream may have nothing to say for hours, not even its headers, while a server or a proxy that is down
     * closes it at once. So a stream that is still open after this long has started.
     */
    private static final long QUIET_START_NANOS = MILLISECONDS.toNanos(250);

    private final AsyncSource source;
    private final boolean isStream;
    private volatile boolean closed;
    private volatile @Nullable Status imposed;

    JudgingListener(ClientCall.Listener<Object> apps, Attempt attempt) {
        super(apps);
        this.source = attempt.source();
        this.isStream = !isUnary(attempt.call.arguments);
        source.handedOver();
        attempt.cancellation().onCancel(source::cancelled);
        if (isStream) {
            attempt.call.method.scheduler.schedule(QUIET_START_NANOS, () -> source.gave(null, null));
        }
    }

    /** Has the app told this status in place of the one that the call closes with. False if it has closed already. */
    boolean closeWith(Supplier<Status> status) {
        if (!closed) {
            imposed = status.get();
        }
        return !closed;
    }

    @Override
    public void onMessage(Object message) {
        if (isStream && source.outcome() == null) {
            source.gave(null, null);
        }
        super.onMessage(message);
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
        closed = true;
        if (status.isOk()) {
            source.gave(null, null);
        } else {
            source.failed(status.asRuntimeException(trailers));
        }
        Status instead = imposed;
        super.onClose(instead == null || status.isOk() ? status : instead, trailers);
    }

    private static boolean isUnary(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof MethodDescriptor) {
                return ((MethodDescriptor<?, ?>) argument).getType() == MethodDescriptor.MethodType.UNARY;
            }
        }
        return false;
    }
}
