package dev.retrofuse.clients;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Folders;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A MariaDB server with an empty database named {@code orders}. */
final class MariaDb implements Server, AutoCloseable {
    private final int port = Ports.unused();
    private final Path install = Needs.program("mariadb-install-db");
    private final Path program = Needs.program("mariadbd");
    private final Path folder = Files.createTempDirectory("retrofuse-mariadb");
    private final Child process;

    MariaDb() throws IOException, InterruptedException {
        Path login = Files.writeString(folder.resolve("login.sql"), """
                CREATE DATABASE orders;
                GRANT ALL ON *.* TO '%s'@'127.0.0.1' IDENTIFIED BY '%s';
                """.formatted(USER, PASSWORD));
        Path settings = Files.writeString(
                folder.resolve("my.cnf"), """
                [mysqld]
                user=%s
                datadir=%s/data
                socket=%2$s/socket
                bind-address=127.0.0.1
                port=%d
                skip-name-resolve
                loose-feedback=OFF
                max-connections=500
                max-connect-errors=1000000
                innodb-buffer-pool-size=16M
                innodb-log-file-size=4M
                innodb-flush-log-at-trx-commit=0
                """.formatted(System.getProperty("user.name"), folder, port));
        String onlyThese = "--defaults-file=" + settings;
        Child.start(List.of(install.toString(), onlyThese, "--skip-test-db", "--skip-name-resolve"), folder, Map.of())
                .awaitExit()
                .assertSucceeded();
        process = Child.start(List.of(program.toString(), onlyThese, "--init-file=" + login), folder, Map.of())
                .awaitLog("ready for connections");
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
