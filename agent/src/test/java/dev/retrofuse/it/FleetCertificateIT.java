package dev.retrofuse.it;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real Redis that asks for a client certificate, as it does by default with TLS. */
class FleetCertificateIT {
    private static final String PASSWORD = "st0re-secret";

    @TempDir
    static Path folder;

    private final int port = RedisServer.freePort();
    private final RedisServer redis = new RedisServer(folder);

    @BeforeAll
    static void makeCertificates() throws Exception {
        Path openssl = Needs.program("openssl");
        for (String name : List.of("server", "client", "stranger")) {
            run(
                    openssl,
                    ("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout %1$s.key -out %1$s.pem"
                                    + " -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1")
                            .formatted(name));
            run(
                    openssl,
                    "pkcs12 -export -in %1$s.pem -inkey %1$s.key -out %1$s.p12 -passout pass:%2$s"
                            .formatted(name, PASSWORD));
        }
        run(
                Jvm.THIS_JDK.resolve("bin/keytool"),
                "-importcert -noprompt -file server.pem -keystore trust.jks -storetype JKS -storepass changeit");
    }

    @AfterEach
    void stop() {
        redis.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void votesTravelAndTheAppCanStillSetUpItsOwnTls(int release) throws Exception {
        Path jdk = Needs.jdk(release);
        startRedis("");
        try (FleetMember voter = member(Jvm.THIS_JDK, keyStore("client.p12", PASSWORD));
                FleetMember bystander = member(jdk, keyStore("client.p12", PASSWORD))) {
            bystander.awaitConnected(true).ask("call", "eu");
            voter.awaitConnected(true).ask("fail", "eu");

            bystander.awaitState("eu", "OPEN");
            assertThat(bystander.fleetWarnings()).isEmpty();
            assertThat(bystander.ask("default-tls-with-key-store", "named-by-the-app.p12"))
                    .as("the JDK reads this property only when its default context is first used")
                    .contains("named-by-the-app.p12");
        }
    }

    @Test
    void withoutAUsableCertificateTheLogSaysWhyAndALaterOneIsTakenUp() throws Exception {
        startRedis("");
        try (FleetMember none = member(Jvm.THIS_JDK);
                FleetMember stranger = member(Jvm.THIS_JDK, keyStore("stranger.p12", PASSWORD));
                FleetMember locked = member(Jvm.THIS_JDK, keyStore("client.p12", PASSWORD + "-wrong"));
                FleetMember early = member(Jvm.THIS_JDK, keyStore("later.p12", PASSWORD))) {
            for (FleetMember refused : List.of(none, stranger, locked, early)) {
                refused.jvm.awaitLog("WARN fleet: no connection");
                assertThat(refused.ask("connected", "-")).isEqualTo("false");
                assertThat(refused.ask("call", "eu")).isEqualTo("page");
            }
            assertThat(locked.jvm.err())
                    .contains("cannot read javax.net.ssl.keyStore", "client.p12", "password was incorrect")
                    .doesNotContain(PASSWORD);
            assertThat(early.jvm.err()).contains("cannot read javax.net.ssl.keyStore", "later.p12");

            Path copy = Files.copy(folder.resolve("client.p12"), folder.resolve("copy.p12"));
            Files.move(copy, folder.resolve("later.p12"), ATOMIC_MOVE);

            early.awaitConnected(true);
        }
    }

    @Test
    void aRedisThatAsksForNoCertificateNeedsNoReadableKeyStore() throws Exception {
        startRedis(" --tls-auth-clients no");
        try (FleetMember member = member(Jvm.THIS_JDK, keyStore("client.p12", "only the app knows"))) {
            assertThat(member.awaitConnected(true).fleetWarnings()).isEmpty();
        }
    }

    private void startRedis(String more) throws Exception {
        redis.start(("--tls-port " + port + " --tls-cert-file server.pem --tls-key-file server.key"
                        + " --tls-ca-cert-file client.pem" + more)
                .split(" "));
    }

    private static String[] keyStore(String file, String password) {
        return new String[] {
            "-Djavax.net.ssl.keyStore=" + folder.resolve(file), "-Djavax.net.ssl.keyStorePassword=" + password
        };
    }

    private FleetMember member(Path jdk, String... options) throws IOException {
        return new FleetMember(
                folder,
                "{url: 'rediss://127.0.0.1:" + port + "', group: checkout, quorum: 1}",
                "",
                jvm -> jvm.jdk(jdk)
                        .options("-Djavax.net.ssl.trustStore=" + folder.resolve("trust.jks"))
                        .options(options));
    }

    private static void run(Path program, String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(List.of(arguments.split(" ")));
        Child.start(command, folder, Map.of()).awaitExit().assertSucceeded();
    }
}
