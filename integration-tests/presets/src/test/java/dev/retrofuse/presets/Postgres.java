package dev.retrofuse.presets;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server of the test's own, which can go away and come back on its port. */
final class Postgres implements AutoCloseable {
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final int port = Ports.unused();
    private final Path initdb = Needs.program("initdb");
    private final Path control = Needs.program("pg_ctl");

    /** Outside the checkout, which the server's user may not be able to reach. */
    private final Path folder = Files.createTempDirectory("retrofuse-postgres");

    private boolean running;

    Postgres() throws IOException, InterruptedException {
        if (AS_ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        run(initdb, "--username=shop", "--auth=trust", "--no-sync", "--no-locale");
        start();
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=shop&password=hunter2&loginTimeout=60";
    }

    void start() throws IOException, InterruptedException {
        run(control, "start", "--wait", "--log=server.log", "-o", "-F -h 127.0.0.1 -k '' -p " + port);
        running = true;
    }

    void stop() throws IOException, InterruptedException {
        run(control, "stop", "--wait", "--mode=fast");
        running = false;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        if (running) {
            stop();
        }
        FileSystemUtils.deleteRecursively(folder);
    }

    /** PostgreSQL refuses to run as root. */
    private void run(Path program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        if (AS_ROOT) {
            command.addAll(List.of(Needs.program("setpriv").toString(), "--reuid=nobody"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        Child.start(command, folder, Map.of("PGDATA", folder.resolve("data").toString()))
                .awaitExit()
                .assertSucceeded();
    }
}
