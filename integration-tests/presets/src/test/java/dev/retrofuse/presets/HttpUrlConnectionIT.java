package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

@UnderAgent
class HttpUrlConnectionIT {
    final HttpPromises promises = new HttpPromises(IOException.class, "http-url-connection");

    static HttpURLConnection open(URI uri) throws IOException {
        return (HttpURLConnection) uri.toURL().openConnection();
    }

    static HttpURLConnection startPost(URI uri) throws IOException {
        HttpURLConnection connection = open(uri);
        connection.setDoOutput(true);
        connection.setFixedLengthStreamingMode(1);
        connection.connect();
        try (OutputStream body = connection.getOutputStream()) {
            body.write('x');
        }
        return connection;
    }

    /** Asks as often as a framework does. */
    static int read(HttpURLConnection connection) throws IOException {
        connection.getHeaderFields();
        connection.getContentType();
        int status = connection.getResponseCode();
        try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            assertThat(body).hasContent("status " + status);
        }
        return connection.getResponseCode();
    }

    static String nameOf(Web server) {
        return "http-url-connection[" + server.hostAndPort() + "]";
    }

    @Test
    @Given("protect: [preset: http-url-connection]")
    void aGetCountsOnce() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(uri -> read(open(uri)));
    }

    @Test
    void aPostCountsOnceAndIsRejectedBeforeItIsSent() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(uri -> read(startPost(uri)));
    }

    @Test
    void countsConnectionTroubleAndTimeouts() throws IOException {
        promises.countsARefusedConnectionOnce(uri -> read(open(uri)));
        promises.countsARefusedConnectionOnce(uri -> read(startPost(uri)));
        promises.countsATimeoutOnce(uri -> {
            HttpURLConnection connection = open(uri);
            connection.setReadTimeout((int) HttpPromises.SHORT_TIMEOUT.toMillis());
            return read(connection);
        });
    }

    @Test
    void showsNoCredential() throws Exception {
        promises.showsNoCredential(uri -> read(open(uri)));
    }

    @Test
    void aHostWithAnUnderscoreHasItsBreaker() throws IOException {
        try (Web proxy = new Web()) {
            InetSocketAddress address = new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), proxy.uri().getPort());

            read((HttpURLConnection) URI.create("http://alice:hunter2@my_svc:8080/")
                    .toURL()
                    .openConnection(new Proxy(Proxy.Type.HTTP, address)));

            assertThat(summary("http-url-connection[my_svc:8080]")).isEqualTo("CLOSED 1 ok");
        }
    }

    @Test
    void aRequestThatHasBeenSentIsNotRejectedWhenTheBreakerOpens() throws IOException {
        try (Web server = new Web()) {
            HttpURLConnection sent = startPost(server.uri());
            breaker(nameOf(server)).forceOpen();

            assertThat(read(sent)).isEqualTo(200);

            assertThat(summary(nameOf(server))).isEqualTo("OPEN 1 ok");
            breaker(nameOf(server)).reset();
        }
    }

    @Test
    void aProbeThatOnlyConnectsDecidesNothingAndBlocksNobody() throws Exception {
        try (Web server = new Web()) {
            server.status = 503;
            for (int i = 0; i < 5; i++) {
                read(open(server.uri()));
            }
            server.status = 200;

            Reconfigured.afterResetTimeout(List.of("http-url-connection"), () -> {
                HttpURLConnection dropped = open(server.uri());
                dropped.connect();
                assertThat(summary(nameOf(server))).isEqualTo("HALF_OPEN 5 failed");

                assertThat(read(open(server.uri()))).isEqualTo(200);
                assertThat(summary(nameOf(server))).isEqualTo("CLOSED 1 ok 5 failed");
                dropped.disconnect();
            });
        }
    }

    @Test
    void aRedirectToAnotherHostIsStillOneRequest() throws IOException {
        try (Web first = new Web();
                Web second = new Web()) {
            first.status = 302;
            first.redirectTo = second.uri().toString();

            assertThat(read(open(first.uri()))).isEqualTo(200);

            assertThat(summary(nameOf(first))).isEqualTo("CLOSED 1 ok");
            assertThat(BreakerRegistry.global().find(nameOf(second))).isEmpty();
        }
    }

    @Test
    void aRequestTakesOnePlaceInTheRateLimit() throws Exception {
        String config = """
                breakers: {http-url-connection: {rate-limit: 2/h}}
                protect: [{preset: http-url-connection, breaker: http-url-connection}]
                """;
        Reconfigured.with(config, () -> {
            try (Web server = new Web()) {
                read(startPost(server.uri()));
                read(startPost(server.uri()));

                assertThatThrownBy(() -> startPost(server.uri())).hasCauseInstanceOf(CallRejectedException.class);
                assertThat(summary(nameOf(server))).isEqualTo("CLOSED 2 ok 1 rejected");
            }
        });
    }

    @Test
    void anObservedRequestRunsAndCountsAsRejectedOnce() throws Exception {
        Reconfigured.with("protect: [{preset: http-url-connection, mode: observe}]", () -> {
            try (Web server = new Web()) {
                server.status = 503;
                for (int i = 0; i < 7; i++) {
                    assertThat(read(startPost(server.uri()))).isEqualTo(503);
                }

                assertThat(summary(nameOf(server))).isEqualTo("OPEN 5 failed 2 rejected");
            }
        });
    }

    @Test
    void anInjectedFaultFailsTheWholeRequest() throws Exception {
        String config =
                "protect: [{preset: http-url-connection, inject: {rate: 100%, exception: java.net.ConnectException}}]";
        Reconfigured.with(config, () -> {
            try (Web server = new Web()) {
                assertThatThrownBy(() -> read(open(server.uri()))).isInstanceOf(ConnectException.class);

                assertThat(server.requests).hasValue(0);
                assertThat(summary(nameOf(server))).isEqualTo("CLOSED 1 failed");
            }
        });
    }

    @Test
    void keepsNoConnectionAlive() throws IOException {
        try (Web server = new Web()) {
            WeakReference<HttpURLConnection> used = new WeakReference<>(startPost(server.uri()));
            read(used.get());
            used.get().disconnect();

            await().until(() -> {
                System.gc();
                return used.get() == null;
            });
        }
    }

    @Test
    void aRequestThatTheAppCancelsIsIgnored() throws Exception {
        try (Web server = new Web()) {
            server.status = Web.HANG;
            HttpURLConnection connection = open(server.uri());
            FutureTask<Integer> request = new FutureTask<>(connection::getResponseCode);
            Thread caller = new Thread(request);
            caller.start();
            await().until(() -> server.requests.get() == 1
                    && Arrays.stream(caller.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("park")
                                    || frame.getMethodName().equals("read0")));

            connection.disconnect();

            assertThatThrownBy(request::get).hasCauseInstanceOf(SocketException.class);
            assertThat(summary(nameOf(server))).isEqualTo("CLOSED 1 ignored");
        }
    }

    @Test
    void a503InPlaceOf100ContinueCounts() throws Exception {
        assertThat(afterExpecting100("HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n"))
                .isEqualTo("CLOSED 1 failed");
        assertThat(afterExpecting100("HTTP/1.1 417 No\r\nContent-Length: 0\r\n\r\n"))
                .isEqualTo("CLOSED");
        assertThat(afterExpecting100("this is not HTTP\r\n")).isEqualTo("CLOSED");
    }

    static String afterExpecting100(String answer) throws Exception {
        try (ServerSocket server = new ServerSocket(Ports.unused(), 50, InetAddress.getLoopbackAddress())) {
            String host = "127.0.0.1:" + server.getLocalPort();
            HttpURLConnection connection = open(URI.create("http://" + host + "/"));
            connection.setDoOutput(true);
            connection.setFixedLengthStreamingMode(1);
            connection.setRequestProperty("Expect", "100-continue");
            connection.connect();
            try (Socket client = server.accept()) {
                client.getOutputStream().write(answer.getBytes(UTF_8));
                assertThatThrownBy(connection::getOutputStream).isInstanceOf(ProtocolException.class);
            }
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).as("a second request").isInstanceOf(SocketTimeoutException.class);
            return summary("http-url-connection[" + host + "]");
        }
    }

    @Test
    void connectingAgainAfterARejectionIsANewTry() throws IOException {
        try (Web server = new Web()) {
            read(open(server.uri()));
            breaker(nameOf(server)).forceOpen();
            HttpURLConnection connection = open(server.uri());
            assertThatThrownBy(connection::connect).hasCauseInstanceOf(CircuitOpenException.class);
            assertThatThrownBy(connection::getInputStream).hasCauseInstanceOf(CircuitOpenException.class);
            breaker(nameOf(server)).reset();

            connection.connect();

            assertThat(read(connection)).isEqualTo(200);
            assertThat(summary(nameOf(server))).isEqualTo("CLOSED 2 ok 1 rejected");
        }
    }

    @Test
    void soIsConnectingAgainAfterAFailure() throws IOException {
        String nobody = "127.0.0.1:" + Ports.unused();
        HttpURLConnection connection = open(URI.create("http://" + nobody + "/"));
        for (int i = 0; i < 6; i++) {
            assertThatThrownBy(connection::connect).isInstanceOf(IOException.class);
        }

        assertThat(summary("http-url-connection[" + nobody + "]")).isEqualTo("OPEN 5 failed 1 rejected");
    }

    @Test
    void anAppThatOnlyConnectsCanHaveThatCounted() throws Exception {
        String config = """
                protect:
                  - {method: sun.net.www.protocol.http.HttpURLConnection#connect(), key: this.url.hostAndPort, reject-with: java.io.IOException}
                """;
        Reconfigured.with(config, () -> {
            try (Web server = new Web()) {
                open(server.uri()).connect();

                assertThat(summary("HttpURLConnection.connect[" + server.hostAndPort() + "]"))
                        .isEqualTo("CLOSED 1 ok");
            }
        });
    }
}
