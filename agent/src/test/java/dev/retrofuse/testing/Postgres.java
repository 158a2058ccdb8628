package dev.retrofuse.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A PostgreSQL server of the test's own, which can freeze, or go away and come back on its port. */
public final class Postgres implements Server, AutoCloseable {
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final int port = Ports.unused();
    private final Path initdb = Needs.program("initdb");
    private final Path control = Needs.program("pg_ctl");

    /** Outside the checkout, which the server's user may not be able to reach. */
    private final Path folder = Files.createTempDirectory("retrofuse-postgres");

    private boolean running;
    private boolean frozen;

    public Postgres() throws IOException, InterruptedException {
        if (AS_ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        Files.writeString(folder.resolve("password"), PASSWORD);
        // Old drivers know no SCRAM.
        run(initdb, "--username=" + USER, "--auth=md5", "--pwfile=password", "--no-sync", "--no-locale");
        start();
    }

    @Override
    public int port() {
        return port;
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=shop&password=hunter2&loginTimeout=60";
    }

    public void start() throws IOException, InterruptedException {
        run(control, "start", "--wait", "--log=server.log", "-o", "-F -N 500 -h 127.0.0.1 -k '' -p " + port);
        running = true;
    }

    public void stop() throws IOException, InterruptedException {
        run(control, "stop", "--wait", "--mode=fast");
        running = false;
    }

    /** The kernel still accepts connections and data for it, and nothing answers. */
    public void freeze() throws IOException, InterruptedException {
        frozen = true;
        signal("STOP", Stream.of(postmaster()));
        signal("STOP", postmaster().children());
    }

    public void thaw() throws IOException, InterruptedException {
        signal("CONT", Stream.concat(postmaster().children(), Stream.of(postmaster())));
        frozen = false;
    }

    /** As by a crash. It is frozen first, so that it starts no process that would be missed. */
    public void kill() throws IOException, InterruptedException {
        freeze();
        signal("KILL", Stream.concat(postmaster().children(), Stream.of(postmaster())));
        // In a container nothing may reap the dead process, and the next server would take it for a live one.
        Files.delete(pidFile());
        frozen = false;
        running = false;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        if (frozen) {
            thaw();
        }
        if (running) {
            stop();
        }
        Folders.delete(folder);
    }

    private Path pidFile() {
        return folder.resolve("data/postmaster.pid");
    }

    private ProcessHandle postmaster() throws IOException {
        return ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile()).get(0)))
                .orElseThrow();
    }

    /** The exit status is not checked, since a backend may end by itself at any moment. */
    private void signal(String name, Stream<ProcessHandle> processes) throws IOException, InterruptedException {
        String pids = processes.map(process -> String.valueOf(process.pid())).collect(Collectors.joining(" "));
        Child.start(List.of("sh", "-c", "kill -" + name + " " + pids), folder, Map.of())
                .awaitExit();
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
