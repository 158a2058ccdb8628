package dev.retrofuse.testing;

import static java.net.StandardSocketOptions.SO_REUSEPORT;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;

/** Stands in front of a server on loopback, so that a test can take the server away or make it hang. */
public final class TcpProxy implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final int serverPort;

    /** Never listens. It keeps other processes from taking the port while the proxy is cut. */
    private final Socket reservation = new Socket();

    // Guarded by this.
    private final Set<Socket> sockets = new HashSet<>();
    private ServerSocket listener;
    private boolean frozen;

    public TcpProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        reservation.setOption(SO_REUSEPORT, true);
        reservation.bind(new InetSocketAddress(LOOPBACK, Ports.unused()));
        restore();
    }

    public int port() {
        return reservation.getLocalPort();
    }

    /** Closes every connection, and refuses new ones. */
    public synchronized void cut() {
        if (listener != null) {
            closeQuietly(listener);
            listener = null;
        }
        sockets.forEach(TcpProxy::closeQuietly);
        sockets.clear();
        frozen = false;
        notifyAll();
    }

    /** Accepts connections, and forwards nothing on them or on the older ones. */
    public synchronized void freeze() {
        listen();
        frozen = true;
    }

    /** Also delivers what was sent while it was frozen. */
    public synchronized void restore() {
        listen();
        frozen = false;
        notifyAll();
    }

    @Override
    public void close() {
        cut();
        closeQuietly(reservation);
    }

    private void listen() {
        if (listener != null) {
            return;
        }
        try {
            ServerSocket opened = new ServerSocket();
            opened.setOption(SO_REUSEPORT, true);
            opened.bind(reservation.getLocalSocketAddress(), 500);
            listener = opened;
            inBackground(() -> accept(opened));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(ServerSocket from) {
        try {
            while (true) {
                Socket client = from.accept();
                inBackground(() -> serve(from, client));
            }
        } catch (IOException cut) {
            closeQuietly(from);
        }
    }

    private void serve(ServerSocket from, Socket client) {
        Socket server = new Socket();
        try {
            register(from, client, server);
            awaitThaw();
            server.connect(new InetSocketAddress(LOOPBACK, serverPort));
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(() -> forward(server, client));
            forward(client, server);
        } catch (IOException | InterruptedException ended) {
            drop(client, server);
        }
    }

    private void forward(Socket from, Socket to) {
        byte[] buffer = new byte[8192];
        try {
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                awaitThaw();
                to.getOutputStream().write(buffer, 0, length);
            }
            awaitThaw();
        } catch (IOException | InterruptedException ended) {
            // The other side learns of it from the close.
        } finally {
            drop(from, to);
        }
    }

    private synchronized void register(ServerSocket from, Socket client, Socket server) throws IOException {
        if (from.isClosed()) {
            throw new IOException("cut while the connection was being accepted");
        }
        sockets.add(client);
        sockets.add(server);
    }

    private synchronized void drop(Socket... pair) {
        for (Socket socket : pair) {
            sockets.remove(socket);
            closeQuietly(socket);
        }
    }

    private synchronized void awaitThaw() throws InterruptedException {
        while (frozen) {
            wait();
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is of no more use either way.
        }
    }
}
