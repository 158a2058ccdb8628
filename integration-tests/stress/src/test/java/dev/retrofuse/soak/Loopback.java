package dev.retrofuse.soak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** The soak's own server, and a client with a pool of connections to it. A request is a byte: the delay in milliseconds. */
final class Loopback {
    static final LongAdder ABORTS = new LongAdder();

    private static final int NEVER = 255;
    private static final AtomicInteger CONNECTIONS = new AtomicInteger();
    private static final Queue<Socket> IDLE = new ConcurrentLinkedQueue<>();

    /** The agent is to close these. They are kept, or the collector would do it. */
    private static final Queue<Socket> ABORTED = new ConcurrentLinkedQueue<>();

    private static final ServerSocket SERVER = listen();

    private Loopback() {}

    /** @param hangs if true, only an abort can free a platform thread */
    static void exchange(boolean hangs) throws IOException {
        Socket pooled = IDLE.poll();
        Soak.check(pooled == null || !pooled.isClosed(), "a socket was closed after it went back to the pool");
        Socket socket = pooled != null ? pooled : new Socket();
        // One in four straddles the timeout.
        int request = hangs ? NEVER : Math.max(0, ThreadLocalRandom.current().nextInt(-20, 8));
        try {
            if (pooled == null) {
                socket.connect(SERVER.getLocalSocketAddress());
            }
            socket.getOutputStream().write(request);
            Soak.check(socket.getInputStream().read() == request, "a socket gave another call's reply");
            IDLE.add(socket);
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains("closed by Retrofuse")) {
                ABORTS.increment();
                ABORTED.add(socket);
            } else {
                socket.close();
            }
            throw e;
        }
    }

    static void closeIdle() throws IOException {
        for (Socket socket = IDLE.poll(); socket != null; socket = IDLE.poll()) {
            socket.close();
        }
    }

    static void forgetAborted() {
        ABORTED.clear();
    }

    /** As the server sees them. */
    static int connections() {
        return CONNECTIONS.get();
    }

    private static ServerSocket listen() {
        try {
            ServerSocket server = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
            inBackground(() -> accept(server));
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void accept(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                CONNECTIONS.incrementAndGet();
                inBackground(() -> serve(socket));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void serve(Socket socket) {
        try (socket) {
            for (int request; (request = socket.getInputStream().read()) >= 0; ) {
                if (request != NEVER) {
                    Thread.sleep(request);
                    socket.getOutputStream().write(request);
                }
            }
        } catch (IOException | InterruptedException reset) {
            // That is how an abort looks from here.
        } finally {
            CONNECTIONS.decrementAndGet();
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "server");
        thread.setDaemon(true);
        thread.start();
    }
}
