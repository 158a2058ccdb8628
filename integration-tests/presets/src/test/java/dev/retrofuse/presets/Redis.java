package dev.retrofuse.presets;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A Redis server of the test's own, which can go away and come back on its port. */
final class Redis implements AutoCloseable {
    static final String PASSWORD = "hunter2";

    final int port = Ports.unused();

    private final Path program = Needs.program("redis-server");
    private Child process;

    Redis() throws IOException {
        start();
    }

    void start() throws IOException {
        List<String> command = List.of(
                program.toString(),
                "--bind",
                "127.0.0.1",
                "--port",
                "" + port,
                "--save",
                "",
                "--requirepass",
                PASSWORD);
        process =
                Child.start(command, Path.of("").toAbsolutePath(), Map.of()).awaitOutput("eady to accept connections");
    }

    void stop() {
        process.close();
    }

    URI uri() {
        return URI.create("redis://:" + PASSWORD + "@127.0.0.1:" + port);
    }

    @Override
    public void close() {
        stop();
    }
}
