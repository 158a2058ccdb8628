package dev.retrofuse.it;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.Jedis;

/** A real {@code redis-server} on a free loopback port, which a test can kill, pause and start again. */
public final class RedisServer implements AutoCloseable {
    final int port = freePort();
    private final Path folder;
    private final Path program = Needs.program("redis-server");
    private Child process;

    public RedisServer(Path folder) {
        this.folder = folder;
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public RedisServer start(String... options) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
        command.addAll(List.of(options));
        process = Child.start(command, folder, Map.of()).awaitOutput("Ready to accept connections");
        return this;
    }

    public String url() {
        return "redis://127.0.0.1:" + port;
    }

    public Jedis client() {
        return new Jedis("127.0.0.1", port);
    }

    void signal(String name) throws IOException, InterruptedException {
        Child.start(List.of("sh", "-c", "kill -" + name + " " + process.pid()), folder, Map.of())
                .awaitExit()
                .assertSucceeded();
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}
