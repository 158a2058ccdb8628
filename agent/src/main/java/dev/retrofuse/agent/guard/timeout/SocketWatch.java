package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.bridge.SocketOperation;
import dev.retrofuse.agent.guard.call.Exemption;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/**
 * Knows which socket operation one thread is in, while that thread is inside attempts in {@code abort} mode. Nested
 * attempts share it. Its monitor guards its fields, and the state of each {@link SocketAbort} on the thread.
 */
public final class SocketWatch {
    private static final ThreadLocal<@Nullable SocketWatch> OF_THREAD = new ThreadLocal<>();

    private int attempts;
    private int expiredAttempts;
    private @Nullable WatchedOperation latest;

    private SocketWatch() {}

    /**
     * What the JDK's woven socket classes call, on every thread. Null if no deadline can concern the operation.
     *
     * @param kind one of the constants in {@link SocketOperation}
     */
    public static @Nullable SocketOperation begin(@Nullable Object socket, int kind) {
        SocketWatch watch = OF_THREAD.get();
        return watch == null || socket == null ? null : watch.watch(socket, kind);
    }

    static SocketWatch ofThisThread() {
        SocketWatch watch = OF_THREAD.get();
        if (watch == null) {
            watch = new SocketWatch();
            OF_THREAD.set(watch);
        }
        return watch;
    }

    synchronized void attemptBegan() {
        attempts++;
    }

    synchronized void attemptExpired() {
        expiredAttempts++;
    }

    synchronized void attemptEnded(boolean expired) {
        expiredAttempts -= expired ? 1 : 0;
        if (--attempts == 0) {
            latest = null;
        }
    }

    /** It may have ended. */
    synchronized @Nullable WatchedOperation latest() {
        return latest;
    }

    private @Nullable SocketOperation watch(Object socket, int kind) {
        if (!awaitsOperation() || !mayBlock(socket, kind) || Exemption.isAgentAtWork()) {
            return null;
        }
        WatchedOperation operation = new WatchedOperation(socket);
        // A client that lost its socket to the deadline may send the request again on a new one, even a POST.
        if (kind == SocketOperation.CONNECT && hasExpired() && operation.claim()) {
            operation.close();
        }
        // Last, so that no fault can leave an operation here that the advice does not know of, and would never end.
        synchronized (this) {
            latest = operation;
        }
        return operation;
    }

    /** One woven method may call another, and the outer one stands for both. */
    private synchronized boolean awaitsOperation() {
        return attempts > 0 && (latest == null || latest.hasEnded());
    }

    private synchronized boolean hasExpired() {
        return expiredAttempts > 0;
    }

    /** A channel in non-blocking mode belongs to some selector, and often carries other threads' calls. */
    private static boolean mayBlock(Object socket, int kind) {
        return kind == SocketOperation.POLL
                || !(socket instanceof SelectableChannel)
                || ((SelectableChannel) socket).isBlocking();
    }
}
