import java.io.IOException;
import java.net.*;
import java.nio.channels.SocketChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import javax.net.ssl.*;

/** A server on loopback that neither reads nor writes unless it is told to. */
class Peer {
    static final int LINGER_SECONDS = 60;

    /** The collector would close what nothing refers to. */
    private static final Queue<Object> KEPT = new ConcurrentLinkedQueue<>();

    final ServerSocket server;
    final InetSocketAddress address;
    private Socket accepted;

    Peer() throws IOException {
        this(new ServerSocket());
    }

    Peer(ServerSocket server) throws IOException {
        this.server = server;
        server.setReceiveBufferSize(4096);
        server.bind(new InetSocketAddress("127.0.0.1", 0), 1);
        address = (InetSocketAddress) server.getLocalSocketAddress();
        KEPT.add(this);
    }

    static Peer withTls() throws IOException {
        return new Peer(SSLServerSocketFactory.getDefault().createServerSocket());
    }

    /** A connect to this hangs, since its backlog is full. */
    static InetSocketAddress full() throws IOException {
        InetSocketAddress address = new Peer().address;
        for (int waiting = 0; waiting < 100; waiting++) {
            Socket socket = new Socket();
            KEPT.add(socket);
            try {
                socket.connect(address, 200);
            } catch (SocketTimeoutException isFull) {
                return address;
            }
        }
        throw new AssertionError("the backlog does not fill");
    }

    /** The socket lingers, so a plain close would block while anything is unsent. */
    <S extends Socket> S connect(S socket) throws IOException {
        socket.setSendBufferSize(4096);
        socket.setSoLinger(true, LINGER_SECONDS);
        socket.connect(address);
        accepted = server.accept();
        return socket;
    }

    Socket socket() throws IOException {
        return connect(new Socket());
    }

    SocketChannel channel() throws IOException {
        return connect(SocketChannel.open().socket()).getChannel();
    }

    SSLSocket tlsSocket() throws IOException {
        return connect((SSLSocket) SSLSocketFactory.getDefault().createSocket());
    }

    SSLSocket shakeHands() throws Exception {
        SSLSocket socket = tlsSocket();
        Future<?> served = Main.inBackground(() -> send(1));
        Calls.expect(1, socket.getInputStream().read());
        served.get();
        return socket;
    }

    int send(int oneByte) throws IOException {
        accepted.getOutputStream().write(oneByte);
        return oneByte;
    }

    int receive() throws IOException {
        return accepted.getInputStream().read();
    }

    /** Reads a byte that takes long enough for a deadline, and several checks after one, to find the thread blocked. */
    Object answerSlowly(Socket socket) throws IOException {
        Main.inBackground(() -> {
            Thread.sleep(400);
            return send(7);
        });
        return socket.getInputStream().read();
    }
}
