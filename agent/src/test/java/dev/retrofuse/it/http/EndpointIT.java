package dev.retrofuse.it.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the endpoint listens, whom it answers, and what cannot hold it up. */
class EndpointIT {
    private final List<Socket> sockets = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void statusSaysWhyABreakerOpenedAndWhoAnswered() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            shop.trip("eu", "no route");
            shop.call("eu");

            JsonNode status = shop.status();

            JsonNode breaker = status.at("/breakers/2");
            assertThat(breaker.get("name").asText()).isEqualTo("pricing[eu]");
            assertThat(breaker.get("state").asText()).isEqualTo("OPEN");
            assertThat(breaker.get("rejectedCalls").asInt()).isOne();
            assertThat(breaker.get("retryAfterMillis").asLong()).isBetween(1L, 3_600_000L);
            assertThat(breaker.at("/transitions/0/cause").asText()).contains("threshold", "prices", "no route");
            assertThat(breaker.at("/observations/failureRate").asDouble()).isEqualTo(100);
            assertThat(breaker.at("/observations/longestFailureStreak").asInt()).isEqualTo(2);
            assertThat(status.at("/rules/0/fallbacks/0/answered").asInt()).isEqualTo(3);
            assertThat(status.at("/rules/1/status").asText()).isEqualTo("WAITING");
        }
    }

    @Test
    void itOnlyReadsAndOnLoopbackAnswersOnlyToLocalNames() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            assertThat(shop.address().getHost()).isEqualTo("127.0.0.1");
            for (String method : List.of("POST", "PUT", "DELETE")) {
                assertThat(shop.send(method, "/status").statusCode()).isEqualTo(405);
            }
            assertThat(shop.send("HEAD", "/metrics").statusCode()).isEqualTo(200);
            assertThat(shop.send("GET", "/dashboard.js").statusCode()).isEqualTo(404);
            for (String local : List.of("localhost", "LocalHost:8000", "127.0.0.1:1", "[::1]:9464")) {
                assertThat(statusLine(shop, local)).as(local).contains("200");
            }
            for (String foreign : List.of("shop.example", "localhost.example:80", "127.0.0.1.example")) {
                assertThat(statusLine(shop, foreign)).as(foreign).contains("403");
            }
        }
    }

    @Test
    void reloadsStartKeepMoveAndStopIt() throws Exception {
        try (Shop shop = new Shop(folder, Shop.RULES)) {
            assertThat(shop.logged("dashboard")).isEmpty();

            shop.reload(Shop.CONFIG);
            shop.reload(Shop.CONFIG.replace("threshold: 2", "threshold: 3"));
            assertThat(shop.logged("dashboard")).hasSize(1);
            assertThat(shop.get("/status")).contains("\"threshold\":\"3\"");

            shop.reload(Shop.RULES + "http: {host: localhost, port: 0}");
            URI moved = shop.address();
            assertThat(moved.getHost()).isEqualTo("localhost");
            assertThat(shop.logged("has stopped")).hasSize(1);
            assertThat(shop.get("/")).contains("<title>Retrofuse");

            shop.reload(Shop.RULES);
            assertThatThrownBy(() -> connect(moved)).isInstanceOf(ConnectException.class);
            assertThat(shop.call("eu")).isEqualTo("live");
        }
    }

    @Test
    void detachClosesThePortAndEndsItsThreads() throws Exception {
        try (Shop shop = new Shop(folder, Shop.CONFIG)) {
            String pid = String.valueOf(shop.jvm.pid());
            shop.get("/status");
            assertThat(shop.jvm.ask("threads")).contains("retrofuse-http", "HTTP-Dispatcher");

            Jvm.in(folder).run("-jar", Jvm.AGENT_JAR.toString(), "detach", pid).assertSucceeded();

            assertThatThrownBy(() -> connect(shop.address())).isInstanceOf(ConnectException.class);
            await().atMost(Shop.PATIENCE)
                    .untilAsserted(() -> assertThat(shop.jvm.ask("threads"))
                            .doesNotContain("retrofuse-http", "HTTP-Dispatcher", "idle-timeout-task"));
        }
    }

    @Test
    void aBusyPortIsOneWarningAndAReloadTakesItOnceItIsFree() throws Exception {
        ServerSocket occupant = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        String config = Shop.RULES + "http: {port: " + occupant.getLocalPort() + "}\n";
        try (occupant;
                Shop shop = new Shop(folder, config)) {
            shop.trip("eu", "down");
            shop.reload(config + "# still busy");
            assertThat(shop.logged("HTTP"))
                    .singleElement()
                    .asString()
                    .contains("WARN", "cannot listen on 127.0.0.1 port " + occupant.getLocalPort());

            occupant.close();
            shop.reload(config + "# free");

            assertThat(shop.get("/status")).contains("pricing[eu]");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void stalledClientsHoldUpNoCallNoScrapeAndNoExit(int release) throws Exception {
        try (Shop shop = new Shop(folder, Jvm.in(folder).jdk(Needs.jdk(release)).agent(Shop.CONFIG))) {
            shop.callAThousandKeys("a-long-key-".repeat(15));
            for (int client = 0; client < 40; client++) {
                write(connect(shop.address()), "GET /metrics HTTP/1.1\r\nHost: loc");
            }
            await().atMost(Shop.PATIENCE)
                    .until(() ->
                            sockets.stream().filter(EndpointIT::wasHungUpOn).count() >= 8);
            Socket neverReads = connect(shop.address());
            write(neverReads, "GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(3));
            await().atMost(Shop.PATIENCE)
                    .until(() -> neverReads.getInputStream().available() > 0);

            assertThat(shop.call("eu")).isEqualTo("live");
            assertThat(shop.get("/metrics")).contains("retrofuse_rule_status");
            shop.jvm.finish().assertSucceeded();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void silentConnectionsPastTheLimitAreClosed(int release) throws Exception {
        // With the idle timer out of the way, only the limit can close one.
        Jvm java = Jvm.in(folder).jdk(Needs.jdk(release)).options("-Dsun.net.httpserver.idleInterval=3600");
        try (Shop shop = new Shop(folder, java.agent(Shop.CONFIG))) {
            for (int client = 0; client < 140; client++) {
                connect(shop.address());
            }
            await().atMost(Shop.PATIENCE)
                    .until(() ->
                            sockets.stream().filter(EndpointIT::wasHungUpOn).count() == 12);

            hangUp();

            await().atMost(Shop.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> shop.send("GET", "/status").statusCode() == 200);
        }
    }

    @Test
    void aWrongAddressIsAConfigError() throws Exception {
        Child refused = Jvm.in(folder)
                .agent("protect: []\nhttp:\n  host: localhost:80\n  port: 65536")
                .run("-version");

        assertThat(refused.exitStatus()).isEqualTo(2);
        assertThat(refused.err())
                .contains("retrofuse.yaml:3: host: expected a name or an address alone")
                .contains("retrofuse.yaml:4: port: expected a number from 1 to 65535");
    }

    private String statusLine(Shop shop, String host) throws IOException {
        Socket socket = connect(shop.address());
        write(socket, "GET /status HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
    }

    private Socket connect(URI address) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.connect(new InetSocketAddress(address.getHost(), address.getPort()));
        return socket;
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
    }

    private static boolean wasHungUpOn(Socket socket) {
        try {
            socket.setSoTimeout(1);
            return socket.getInputStream().read() < 0;
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }
}
