import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** Each way to block on a socket for good. */
class Blocked {
    private static final int HOUR = 3_600_000;
    private static final byte[] TOO_MUCH = new byte[4 << 20];

    private final Callable<Socket> open;
    private final Use use;

    private Blocked(Callable<Socket> open, Use use) {
        this.open = open;
        this.use = use;
    }

    static Map<String, Blocked> all() throws IOException {
        InetSocketAddress full = Peer.full();
        Use read = socket -> socket.getInputStream().read();
        Use write = socket -> socket.getOutputStream().write(TOO_MUCH);
        Use timedRead = socket -> {
            socket.setSoTimeout(HOUR);
            read.on(socket);
        };
        Callable<Socket> plain = () -> new Peer().socket();
        Callable<Socket> tls = () -> Peer.withTls().shakeHands();
        Callable<Socket> channel = () -> new Peer().channel().socket();
        Callable<Socket> newChannel = () -> SocketChannel.open().socket();
        Callable<Socket> proxied = () -> new Socket(new Proxy(Proxy.Type.SOCKS, new Peer().address));

        Map<String, Blocked> all = new LinkedHashMap<>();
        all.put("connect", new Blocked(Socket::new, socket -> socket.connect(full)));
        all.put("timed connect", new Blocked(Socket::new, socket -> socket.connect(full, HOUR)));
        all.put("SOCKS connect", new Blocked(proxied, socket -> socket.connect(full)));
        all.put("read", new Blocked(plain, read));
        all.put("timed read", new Blocked(plain, timedRead));
        all.put("write", new Blocked(plain, write));
        all.put("TLS handshake", new Blocked(() -> new Peer().tlsSocket(), read));
        all.put("TLS read", new Blocked(tls, read));
        all.put("TLS write", new Blocked(tls, write));
        all.put("channel connect", new Blocked(newChannel, socket -> socket.getChannel().connect(full)));
        all.put("channel read", new Blocked(channel, socket -> socket.getChannel().read(ByteBuffer.allocate(1))));
        all.put("channel write", new Blocked(channel, socket -> {
            // On a virtual thread, one write takes only what fits.
            for (ByteBuffer rest = ByteBuffer.wrap(TOO_MUCH); rest.hasRemaining(); ) {
                socket.getChannel().write(rest);
            }
        }));
        all.put("adaptor timed connect", new Blocked(newChannel, socket -> socket.connect(full, HOUR)));
        all.put("adaptor timed read", new Blocked(channel, timedRead));
        all.put("adaptor write", new Blocked(channel, write));
        return all;
    }

    void isEnded(boolean blocksAfterTheDeadline) throws Exception {
        Socket socket = open.call();
        Throwable cause = Calls.timesOut(() -> {
            if (blocksAfterTheDeadline) {
                Calls.outliveTheDeadline();
            }
            use.on(socket);
            return "unblocked";
        });
        if (!(cause instanceof IOException)) {
            throw new AssertionError("the body did not fail on its socket", cause);
        }
        // A failed connect, and an SSLSocket, have their own idea of this.
        if (socket.getClass() == Socket.class ? socket.isConnected() : socket.getChannel() != null) {
            Calls.expect(true, socket.isClosed());
        }
        socket.close();
    }

    private interface Use {
        void on(Socket socket) throws IOException;
    }
}
