package dev.retrofuse.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Redis server of the test's own, which can go away and come back on its port. */
public final class Redis implements Server, AutoCloseable {
    public final int port = Ports.unused();

    private final Path program = Needs.program("redis-server");
    private final List<String> options;
    private Child process;

    public Redis(String... options) throws IOException {
        this.options = List.of(options);
        start();
    }

    public void start() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--bind",
                "127.0.0.1",
                "--port",
                "" + port,
                "--save",
                "",
                "--requirepass",
                PASSWORD));
        command.addAll(options);
        process =
                Child.start(command, Path.of("").toAbsolutePath(), Map.of()).awaitOutput("eady to accept connections");
    }

    public void stop() {
        process.close();
    }

    @Override
    public int port() {
        return port;
    }

    public URI uri() {
        return URI.create("redis://:" + PASSWORD + "@127.0.0.1:" + port);
    }

    @Override
    public void close() {
        stop();
    }
}
