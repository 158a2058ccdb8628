package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** A JVM in a fleet, whose calls the test makes one at a time. */
final class FleetMember implements AutoCloseable {
    private static final String APP = """
            import dev.retrofuse.*;
            import java.lang.management.ManagementFactory;
            import javax.management.ObjectName;

            public class App {
                static String fetch(String host, boolean down) { if (down) throw new IllegalStateException("down"); return "page"; }

                static Object[] hoard;

                static String fillHeap(long seconds) {
                    for (long end = System.nanoTime() + seconds * 1_000_000_000; System.nanoTime() < end; ) {
                        for (int size = 1 << 16; size >= 1; size /= 4) {
                            try {
                                while (true) { Object[] more = new Object[size]; more[0] = hoard; hoard = more; }
                            } catch (OutOfMemoryError full) {}
                        }
                    }
                    hoard = null;
                    return "freed";
                }

                static Object obey(String command, String host) throws Exception {
                    ObjectName agent = new ObjectName("dev.retrofuse:type=Agent");
                    if (command.equals("connected")) return ManagementFactory.getPlatformMBeanServer().getAttribute(agent, "FleetConnected");
                    if (command.equals("reload")) return ManagementFactory.getPlatformMBeanServer().invoke(agent, "reload", null, null);
                    if (command.equals("block-listeners")) {
                        java.util.concurrent.Semaphore never = new java.util.concurrent.Semaphore(0);
                        BreakerRegistry.global().addListener((name, from, to, cause) -> never.acquireUninterruptibly());
                        ManagementFactory.getPlatformMBeanServer().addNotificationListener(
                                new ObjectName("dev.retrofuse:type=CircuitBreaker,name=pricing"), (n, h) -> never.acquireUninterruptibly(), null, null);
                        return "blocked";
                    }
                    if (command.equals("default-tls-with-key-store")) {
                        System.setProperty("javax.net.ssl.keyStore", host);
                        try { return javax.net.ssl.SSLContext.getDefault(); } catch (java.security.NoSuchAlgorithmException e) { return e.getCause(); }
                    }
                    if (command.equals("fill-heap")) return fillHeap(Long.parseLong(host));
                    if (!command.equals("state") && !command.equals("force")) return fetch(host, command.equals("fail"));
                    CircuitBreaker breaker = BreakerRegistry.global().find("pricing[" + host + "]").get();
                    if (command.equals("force")) breaker.forceOpen();
                    return breaker.state();
                }

                public static void main(String[] arguments) throws Exception {
                    for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNext(); ) {
                        try {
                            System.out.println(obey(in.next(), in.next()));
                        } catch (RuntimeException e) {
                            System.out.println(e.getClass().getSimpleName());
                        }
                    }
                }
            }
            """;

    final Child jvm;
    final Path folder;

    /** @param more further lines of config */
    FleetMember(Path parent, String fleet, String more, UnaryOperator<Jvm> setUp) throws IOException {
        Path classes = parent.resolve("classes");
        if (!Files.exists(classes)) {
            Sources.compile(classes, APP);
        }
        folder = Files.createTempDirectory(parent, "member");
        jvm = setUp.apply(Jvm.in(folder))
                .classPath(classes)
                .agent("""
                        breakers: {pricing: {threshold: 1, reset-timeout: "${wait:1h}"}}
                        protect: [{method: App#fetch, breaker: pricing, key: "args[0]"}]
                        %s
                        %s
                        """.formatted(fleet.isEmpty() ? "" : "fleet: " + fleet, more))
                .start("App");
    }

    String ask(String command, String host) throws IOException {
        return jvm.ask(command + " " + host);
    }

    void edit(String from, String to) throws IOException {
        Path config = folder.resolve("retrofuse.yaml");
        Path next = Files.writeString(
                folder.resolve("next.yaml"), Files.readString(config).replace(from, to));
        Files.move(next, config, StandardCopyOption.ATOMIC_MOVE);
    }

    void awaitState(String host, String state) {
        await().atMost(Duration.ofSeconds(60)).until(() -> ask("state", host), state::equals);
    }

    FleetMember awaitConnected(boolean connected) {
        await().atMost(Duration.ofSeconds(60)).until(() -> ask("connected", "-"), String.valueOf(connected)::equals);
        return this;
    }

    List<String> fleetWarnings() {
        return jvm.err().lines().filter(line -> line.contains("WARN fleet")).toList();
    }

    @Override
    public void close() {
        try (jvm) {
            jvm.terminate();
        }
        assertThat(jvm.err()).doesNotContain("fault while", "SLF4J");
    }
}
