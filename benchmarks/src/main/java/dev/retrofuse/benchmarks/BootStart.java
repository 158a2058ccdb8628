package dev.retrofuse.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;

/** Times a Spring Boot app from its launch to its first answer. */
final class BootStart {
    private BootStart() {}

    static double millis(List<String> options) throws IOException, InterruptedException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        long start = System.nanoTime();
        Process app = Processes.start(
                options,
                "-cp",
                "benchmarks/target/classes:benchmarks/target/boot-lib/*",
                "dev.retrofuse.benchmarks.boot.BootApp",
                "--server.address=127.0.0.1",
                "--server.port=" + port);
        double millis;
        try {
            while (!answers(port)) {
                if (!app.isAlive()) {
                    throw new IllegalStateException(
                            new String(app.getInputStream().readAllBytes(), UTF_8));
                }
                Thread.sleep(10);
            }
            millis = (System.nanoTime() - start) / 1e6;
        } finally {
            app.toHandle().destroy();
            app.waitFor();
        }
        if (!options.isEmpty()
                && !Files.readString(Processes.SCRATCH.resolve("stderr.txt")).contains("rule hikari protects")) {
            throw new IllegalStateException("the agent did not protect the app");
        }
        return millis;
    }

    private static boolean answers(int port) throws IOException {
        try (InputStream page = URI.create("http://127.0.0.1:" + port)
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return page.read() == '4';
        } catch (ConnectException notYet) {
            return false;
        }
    }
}
