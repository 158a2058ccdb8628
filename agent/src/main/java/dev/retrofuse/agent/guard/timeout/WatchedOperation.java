package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.bridge.SocketOperation;
import dev.retrofuse.agent.jvm.RawSockets;
import java.io.IOException;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** A socket operation inside an attempt whose timeout is in {@code abort} mode. */
final class WatchedOperation extends SocketOperation {
    final Object socket;

    WatchedOperation(Object socket) {
        this.socket = socket;
    }

    /** Whether the thread is still in it, and no deadline has claimed it. */
    synchronized boolean isUnclaimed() {
        return !ended && !aborted;
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    /** False if it has ended. Otherwise it will fail, and the caller is to {@link #close} its socket. */
    synchronized boolean claim() {
        aborted |= !ended;
        return !ended;
    }

    /** @param interrupt runs once closing cannot linger, and before the close wakes the thread */
    void close(Runnable interrupt) {
        RawSockets.resetOnClose(socket);
        try {
            interrupt.run();
        } finally {
            RawSockets.close(socket);
        }
    }

    void close() {
        close(() -> {});
    }

    /** Neither a result nor a {@code SocketTimeoutException} may come out: the app would keep the closed socket. */
    @Override
    public Throwable failure(@Nullable Throwable thrown) {
        close();
        return thrown == null || thrown instanceof IOException
                ? new SocketException("Socket closed by Retrofuse, because the call timed out")
                : thrown;
    }
}
