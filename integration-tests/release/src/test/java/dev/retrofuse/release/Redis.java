package dev.retrofuse.release;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Redis on loopback, whose fleet user has only the rights that the release's manual grants. */
final class Redis implements AutoCloseable {
    private static final String USER = "fleet on >password ~retrofuse:* &retrofuse:* -@all +eval +time +ping +select"
            + " +subscribe +publish +zadd +zscore +zrangebyscore +zremrangebyscore +incr +pttl +pexpire";

    private final int port = Ports.unused();
    private final Path folder;
    private final Child server;

    Redis(Path folder) throws IOException {
        this.folder = folder;
        Files.write(
                folder.resolve("redis.conf"), List.of("bind 127.0.0.1", "port " + port, "save \"\"", "user " + USER));
        server = Child.start(List.of(Needs.program("redis-server").toString(), "redis.conf"), folder, Map.of())
                .awaitOutput("Ready to accept connections");
    }

    /** The config's line for a fleet in which one vote is enough. */
    String fleet(int database) {
        return "fleet: {url: 'redis://fleet:password@127.0.0.1:%d/%d', group: 'check out', quorum: 1}\n"
                .formatted(port, database);
    }

    List<String> ask(int database, String... command) throws IOException, InterruptedException {
        List<String> line =
                new ArrayList<>(List.of(Needs.program("redis-cli").toString(), "-p", "" + port, "-n", "" + database));
        line.addAll(List.of(command));
        return Child.start(line, folder, Map.of())
                .awaitExit()
                .assertSucceeded()
                .out()
                .lines()
                .filter(text -> !text.isEmpty())
                .toList();
    }

    @Override
    public void close() {
        server.close();
    }
}
