package dev.retrofuse.servers;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** WildFly, started by its own script on a copy of its stock config, which binds to loopback and forms no cluster. */
final class WildFly {
    private WildFly() {}

    static Path home() {
        return Needs.fromTools("RETROFUSE_WILDFLY", "WildFly");
    }

    /** @param flag what an operator adds to the end of {@code standalone.conf} */
    static void start(Deployment app, Path jdk, String flag, List<Path> wars) throws IOException {
        Path base = app.folder.resolve("standalone");
        Path configuration = Files.createDirectories(base.resolve("configuration"));
        try (Stream<Path> files = Files.list(home().resolve("standalone/configuration"))) {
            for (Path file : files.toList()) {
                Files.copy(file, configuration.resolve(file.getFileName()));
            }
        }
        // As add-user.sh would. The hash is the MD5 of "buyer:ApplicationRealm:password".
        Files.writeString(
                configuration.resolve("application-users.properties"),
                "\nbuyer=748c45b7eba4616dab656dc7609ad759\n",
                APPEND);
        Files.writeString(configuration.resolve("application-roles.properties"), "\nbuyer=buyer\n", APPEND);
        for (Path war : wars) {
            Files.copy(war, Files.createDirectories(base.resolve("deployments")).resolve(war.getFileName()));
        }
        Path conf = Files.writeString(
                base.resolve("standalone.conf"),
                Files.readString(home().resolve("bin/standalone.conf"))
                        + "\nJAVA_OPTS=\"$JAVA_OPTS -XX:TieredStopAtLevel=1 " + flag + "\"\n");

        Map<String, String> environment = new HashMap<>(app.environment());
        environment.putAll(Map.of("JAVA_HOME", jdk.toString(), "RUN_CONF", conf.toString()));
        List<String> command = List.of(
                home().resolve("bin/standalone.sh").toString(),
                "-Djboss.server.base.dir=" + base,
                "-Djboss.http.port=" + app.port,
                "-Djboss.https.port=" + Ports.unused(),
                "-Djboss.management.http.port=" + Ports.unused());
        app.await(Child.start(command, app.folder, environment), " services are lazy");
        assertThat(app.server().out()).as("started, and without errors").contains("WFLYSRV0025");
    }
}
