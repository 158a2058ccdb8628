package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** What every HTTP preset promises. Each check holds for all the presets that are stacked on one client. */
final class HttpPromises {
    static final Duration SHORT_TIMEOUT = Duration.ofMillis(200);

    private final Class<? extends Exception> rejection;
    private final List<String> presets;

    HttpPromises(Class<? extends Exception> rejection, String... presets) {
        this.rejection = rejection;
        this.presets = List.of(presets);
    }

    /** Returns the rejection. The client should have room for just one connection to each host. */
    Throwable opensForTheSickHostAloneAndClosesAgain(Client client) throws Exception {
        try (Web sick = new Web();
                Web well = new Web()) {
            for (int status : new int[] {200, 400, 404, 429, 500, 502, 504, 599}) {
                sick.status = status;
                assertThat(client.status(sick.uri())).isEqualTo(status);
            }
            assertCounts(sick.hostAndPort(), "OPEN 3 ok 5 failed");

            Throwable rejected = catchThrowable(() -> client.status(sick.uri()));
            assertThat(rejected).isInstanceOf(rejection).rootCause().isInstanceOf(CircuitOpenException.class);
            assertThat(sick.requests).hasValue(8);
            presets.stream()
                    .limit(1)
                    .forEach(outermost -> assertThat(summary(name(outermost, sick.hostAndPort())))
                            .isEqualTo("OPEN 3 ok 5 failed 1 rejected"));

            assertThat(client.status(well.uri())).isEqualTo(200);
            assertCounts(well.hostAndPort(), "CLOSED 1 ok");

            sick.status = 200;
            Reconfigured.afterResetTimeout(
                    presets, () -> assertThat(client.status(sick.uri())).isEqualTo(200));
            for (String preset : presets) {
                assertThat(summary(name(preset, sick.hostAndPort()))).startsWith("CLOSED 4 ok 5 failed");
                assertThat(problems(preset)).isEmpty();
            }
            assertThat(sick.requests).hasValue(9);
            assertThat(sick.connections())
                    .as("connections, which are reused unless leaked")
                    .isLessThan(5);
            return rejected;
        }
    }

    void countsARefusedConnectionOnce(Client client) throws IOException {
        String nobody = "127.0.0.1:" + Ports.unused();

        assertThatThrownBy(() -> client.status(URI.create("http://" + nobody + "/")))
                .isInstanceOf(rejection);

        assertCounts(nobody, "CLOSED 1 failed");
    }

    /** The client must give up after {@link #SHORT_TIMEOUT}. */
    void countsATimeoutOnce(Client impatient) throws IOException {
        try (Web hanging = new Web()) {
            hanging.status = Web.HANG;

            assertThatThrownBy(() -> impatient.status(hanging.uri())).isInstanceOf(rejection);

            assertCounts(hanging.hostAndPort(), "CLOSED 1 failed");
        }
    }

    void showsNoCredential(Client client) throws Exception {
        try (Web sick = new Web()) {
            sick.status = 500;
            URI secret = URI.create(
                    "http://alice:hunter2%40x@" + sick.hostAndPort() + "/hunter4;jsessionid=hunter5?api_key=hunter3");
            Throwable last = null;
            for (int i = 0; i < 6; i++) {
                last = catchThrowable(() -> client.status(secret));
            }

            assertThat(last).rootCause().isInstanceOf(CircuitOpenException.class);
            assertThat(Exposed.text())
                    .contains(name(presets.get(0), sick.hostAndPort()))
                    .doesNotContain("alice", "hunter");
        }
    }

    private void assertCounts(String host, String expected) {
        presets.forEach(
                preset -> assertThat(summary(name(preset, host))).as(preset).isEqualTo(expected));
    }

    private static String name(String preset, String host) {
        return preset + "[" + host + "]";
    }

    /** Makes one request, reads its body, and returns its status. */
    interface Client {
        int status(URI uri) throws Exception;
    }
}
