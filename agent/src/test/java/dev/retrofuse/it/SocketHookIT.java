package dev.retrofuse.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When {@code timeout-mode: abort} has the JDK's socket classes woven, and what it says when it cannot work. */
class SocketHookIT {
    private static final String ABORT = "protect: [{method: Shop#read, timeout: 50ms, timeout-mode: abort}]";
    private static final String OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

    @TempDir
    static Path shared;

    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compileTheApp() throws IOException {
        classes = Sources.compile(shared.resolve("classes"), """
                import java.io.*;
                import java.lang.management.ManagementFactory;
                import java.lang.reflect.Field;
                import java.net.*;
                import java.nio.ByteBuffer;
                import java.nio.channels.SocketChannel;
                import java.util.concurrent.*;
                import java.util.function.BiFunction;
                import javax.management.ObjectName;

                public class Shop {
                    static int read(Socket socket) throws IOException {
                        return socket.getInputStream().read();
                    }

                    static void nap() throws InterruptedException {
                        Thread.sleep(Long.MAX_VALUE);
                    }

                    static CompletableFuture<String> later() {
                        return new CompletableFuture<>();
                    }

                    public static void main(String[] none) throws Exception {
                        System.out.println("ready");
                        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
                        for (String line; (line = in.readLine()) != null; ) {
                            try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
                                System.out.println(answer(line, silent.getLocalSocketAddress()));
                            } catch (Exception e) {
                                System.out.println(e instanceof ExecutionException ? e.getCause() : e);
                            }
                        }
                    }

                    static Object answer(String question, SocketAddress silent) throws Exception {
                        switch (question) {
                            case "read":
                                Socket socket = new Socket();
                                socket.connect(silent);
                                return read(socket);
                            case "channel":
                                return SocketChannel.open(silent).read(ByteBuffer.allocate(1));
                            case "nap":
                                nap();
                                return "woke";
                            case "later":
                                return later().get();
                            case "reload":
                                ManagementFactory.getPlatformMBeanServer()
                                        .invoke(new ObjectName("dev.retrofuse:type=Agent"), "reload", null, null);
                                return "reloaded";
                            default:
                                return isWoven(silent);
                        }
                    }

                    /** Woven code calls the bridge's watcher. This one throws, which must not reach the app. */
                    static boolean isWoven(SocketAddress silent) throws Exception {
                        Field field = Class.forName("java.lang.RetrofuseBridge").getDeclaredField("socketWatcher");
                        field.setAccessible(true);
                        Object agents = field.get(null);
                        boolean[] called = {false};
                        field.set(null, (BiFunction<Object, Object, Object>) (socket, kind) -> {
                            called[0] = true;
                            throw new StackOverflowError();
                        });
                        try (Socket socket = new Socket(); SocketChannel channel = SocketChannel.open(silent)) {
                            socket.connect(silent);
                            socket.getOutputStream().write(1);
                            return called[0];
                        } finally {
                            field.set(null, agents);
                        }
                    }
                }
                """, """
                import java.lang.instrument.*;
                import java.security.ProtectionDomain;

                /** Another agent, which makes the JVM refuse any change to one socket class. */
                public class Spoiler implements ClassFileTransformer {
                    public static void premain(String none, Instrumentation instrumentation) {
                        instrumentation.addTransformer(new Spoiler(), true);
                    }

                    @Override
                    public byte[] transform(ClassLoader l, String name, Class<?> loaded, ProtectionDomain d, byte[] b) {
                        return loaded != null && name.equals("sun/nio/ch/SocketChannelImpl") ? new byte[16] : null;
                    }
                }
                """);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void theyAreWovenOnlyWhileARuleMayCloseASocket(int release) throws Exception {
        Path config = folder.resolve("retrofuse.yaml");
        Jvm jvm = Jvm.in(folder).jdk(Needs.jdk(release)).agent(ABORT.replace("abort", "abort, mode: observe"));
        try (Child shop = shop(release == 8 ? jvm : jvm.options(OPENS))) {
            assertThat(shop.ask("woven")).isEqualTo("false");

            Files.writeString(config, ABORT);
            assertThat(shop.ask("reload")).isEqualTo("reloaded");
            assertThat(shop.ask("woven")).isEqualTo("true");
            assertThat(shop.ask("read")).contains("CallTimeoutException");

            Files.writeString(config, ABORT.replace("abort", "interrupt"));
            assertThat(shop.ask("reload")).isEqualTo("reloaded");
            assertThat(shop.ask("woven")).isEqualTo("false");

            command("detach", shop.pid());
            Files.writeString(config, ABORT);
            command("attach", shop.pid(), config);
            assertThat(shop.ask("read")).contains("CallTimeoutException");

            command("detach", shop.pid());
            assertThat(shop.ask("woven")).isEqualTo("false");
            assertThat(shop.finish().assertSucceeded().err()).doesNotContain("fault while", "cannot");
        }
    }

    @Test
    void aRuleMayNameASocketsOwnMethod() throws Exception {
        String config = ABORT.replace("Shop#read", "java.nio.channels.SocketChannel#read");
        try (Child shop = shop(Jvm.in(folder).agent(config))) {
            assertThat(shop.ask("channel")).contains("CallTimeoutException");
            assertThat(shop.finish().assertSucceeded().err()).doesNotContain("fault while", "cannot");
        }
    }

    @Test
    void ifOneClassIsRefusedNoneIsWovenAndTheRuleInterrupts() throws Exception {
        Path spoiler = folder.resolve("spoiler.jar");
        String manifest = "Manifest-Version: 1.0\nPremain-Class: Spoiler\nCan-Retransform-Classes: true\n";
        new JarOutputStream(
                        Files.newOutputStream(spoiler),
                        new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))
                .close();
        Jvm jvm = Jvm.in(folder).options(OPENS, "-javaagent:" + spoiler).agent(ABORT.replace("read", "nap"));
        try (Child shop = shop(jvm)) {
            assertThat(shop.ask("woven")).isEqualTo("false");
            assertThat(shop.ask("nap")).contains("CallTimeoutException");
            assertThat(command("status", shop.pid()).out())
                    .contains("timeout-mode: abort can only interrupt, since the JDK's socket classes cannot be woven");
        }
    }

    @Test
    void anAsyncMethodIsAProblemAndStillTimesOut() throws Exception {
        try (Child shop = shop(Jvm.in(folder).agent(ABORT.replace("read", "later")))) {
            assertThat(shop.ask("later")).contains("CallTimeoutException");
            assertThat(shop.finish().err())
                    .contains("rule Shop.later: timeout-mode: abort is refused on async Shop#later()");
        }
    }

    private Child shop(Jvm jvm) throws IOException {
        return jvm.classPath(classes).start("Shop").awaitOutput("ready");
    }

    private Child command(Object... words) throws IOException, InterruptedException {
        Jvm jvm = Jvm.in(folder).options("-jar", Jvm.AGENT_JAR.toString());
        return jvm.run(Stream.of(words).map(String::valueOf).toArray(String[]::new))
                .assertSucceeded();
    }
}
