package dev.retrofuse.presets;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The preset names the JDK's own classes and messages, so each release is tried, with TLS and without. */
class HttpUrlConnectionOnEachJdkIT {
    static final String APP = """
            import dev.retrofuse.*;
            import java.io.IOException;
            import java.net.*;

            public class App {
                public static void main(String[] addresses) throws IOException {
                    for (String address : addresses) {
                        URL url = new URL(address);
                        for (int i = 0; i < 7; i++) {
                            HttpURLConnection connection = (HttpURLConnection) url.openConnection();
                            try {
                                if (i % 2 == 1) {
                                    connection.setDoOutput(true);
                                    connection.getOutputStream().close();
                                }
                                connection.getHeaderFields();
                                System.out.print(connection.getResponseCode() + " ");
                            } catch (IOException e) {
                                System.out.print(e.getCause() instanceof CircuitOpenException ? "open " : e);
                            }
                        }
                        BreakerSnapshot counts = BreakerRegistry.global()
                                .find("http-url-connection[" + url.getAuthority() + "]").get().snapshot();
                        System.out.println(
                                counts.successfulCalls() + "/" + counts.failedCalls() + "/" + counts.rejectedCalls());
                    }
                }
            }
            """;

    @TempDir
    static Path folder;

    static Path classes;
    static Path keys;

    @BeforeAll
    static void compileTheAppAndMakeACertificate() throws Exception {
        classes = Sources.compile(folder.resolve("classes"), APP);
        keys = Keys.create(folder);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 11, 17, 21, 25})
    void eachRequestCountsOnce(int release) throws Exception {
        try (Web sick = new Web();
                Web sickWithTls = new Web(tls());
                Web lacking = new Web(tls())) {
            sick.status = 503;
            sickWithTls.status = 429;
            lacking.status = 404;

            Child app = Jvm.in(folder)
                    .jdk(Needs.jdk(release))
                    .agent("protect: [preset: http-url-connection]")
                    .options("-Djavax.net.ssl.trustStore=" + keys)
                    .classPath(classes)
                    .run(
                            "App",
                            sick.uri().toString(),
                            "https://" + sickWithTls.hostAndPort(),
                            "https://" + lacking.hostAndPort())
                    .assertSucceeded();

            assertThat(app.out().lines())
                    .as("%s", app)
                    .containsExactly(
                            "503 503 503 503 503 open open 0/5/2",
                            "429 429 429 429 429 open open 0/5/2",
                            "404 404 404 404 404 404 404 7/0/0");
            assertThat(sickWithTls.requests).hasValue(5);
        }
    }

    static HttpsServer tls() throws GeneralSecurityException, IOException {
        KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        identity.init(KeyStore.getInstance(keys.toFile(), Keys.PASSWORD.toCharArray()), Keys.PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        return server;
    }
}
