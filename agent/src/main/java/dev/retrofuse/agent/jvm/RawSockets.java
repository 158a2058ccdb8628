package dev.retrofuse.agent.jvm;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.net.Socket;
import java.net.SocketImpl;
import java.net.SocketOptions;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Closes a {@code Socket}, {@code SocketImpl} or {@code SocketChannel} beneath any subclass. An {@code SSLSocket}'s own
 * {@code close} would wait for the blocked thread's lock, and then for the peer to take a {@code close_notify}.
 */
public final class RawSockets {
    private static volatile @Nullable RawSockets linked;

    private final MethodHandle implOfSocket;
    private final MethodHandle closeImpl;
    private final MethodHandle closeSocket;

    private RawSockets(MethodHandles.Lookup lookup) throws ReflectiveOperationException {
        implOfSocket = lookup.findGetter(Socket.class, "impl", SocketImpl.class);
        closeImpl = lookup.findVirtual(SocketImpl.class, "close", methodType(void.class));
        closeSocket = lookup.findSpecial(Socket.class, "close", methodType(void.class), Socket.class);
    }

    /** Must come before anything but a channel is closed. */
    public static void link() throws ReflectiveOperationException {
        linked = new RawSockets(Internals.lookup());
    }

    /** Sets {@code SO_LINGER} to zero, so that whoever closes it does not wait, and what is still unsent is dropped. */
    public static void resetOnClose(Object socket) {
        try {
            if (socket instanceof SocketChannel) {
                ((SocketChannel) socket).setOption(StandardSocketOptions.SO_LINGER, 0);
            } else {
                implOf(socket).setOption(SocketOptions.SO_LINGER, 0);
            }
        } catch (IOException | UnsupportedOperationException closedOrNotTcp) {
            // Then nothing can linger.
        } catch (Throwable fault) {
            Log.fault("resetting a socket", fault);
        }
    }

    /** It may be called again, and by two threads at once. */
    public static void close(Object socket) {
        try {
            if (socket instanceof SocketChannel) {
                ((SocketChannel) socket).close();
                return;
            }
            requireNonNull(linked).closeImpl.invoke(implOf(socket));
            if (socket instanceof Socket) {
                // This marks it as closed. It is not enough by itself, since it first asks the subclass's isClosed().
                requireNonNull(linked).closeSocket.invoke((Socket) socket);
            }
        } catch (IOException broken) {
            // The descriptor is released even so.
        } catch (Throwable fault) {
            Log.fault("closing a socket", fault);
        }
    }

    private static SocketImpl implOf(Object socket) throws Throwable {
        return socket instanceof Socket
                ? (SocketImpl) requireNonNull(linked).implOfSocket.invoke((Socket) socket)
                : (SocketImpl) socket;
    }
}
