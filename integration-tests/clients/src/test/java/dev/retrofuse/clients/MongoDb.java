package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Folders;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A MongoDB replica set of one member, so that it has transactions and change streams. */
final class MongoDb implements Server, AutoCloseable {
    private final int port = Ports.unused();
    private final Path folder;
    private final Child process;
    private boolean initiated;

    MongoDb(int release) throws IOException {
        Path program = Needs.fromTools("RETROFUSE_MONGOD_" + release, "MongoDB " + release);
        folder = Files.createTempDirectory("retrofuse-mongodb");
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--bind_ip=127.0.0.1",
                "--port=" + port,
                "--nounixsocket",
                "--dbpath=.",
                "--replSet=shop",
                "--oplogSize=10",
                "--wiredTigerCacheSizeGB=0.25",
                "--quiet",
                "--setParameter=enableTestCommands=1",
                "--setParameter=diagnosticDataCollectionEnabled=false"));
        if (release < 7) {
            command.add("--enableFreeMonitoring=off");
        }
        process = Child.start(command, folder, Map.of()).awaitOutput("aiting for connections");
    }

    /** It comes with no shell, so the first app elects it and adds the login. */
    synchronized MongoDb initiatedBy(App app) throws IOException {
        if (!initiated) {
            assertThat(app.call("initiate", port)).matches(Outcome::succeeded);
            initiated = true;
        }
        return this;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void close() throws IOException {
        process.close();
        Folders.delete(folder);
    }
}
