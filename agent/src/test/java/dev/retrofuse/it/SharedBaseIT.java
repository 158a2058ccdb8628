package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three different apps, each with a few lines of its own on top of a platform team's file. */
class SharedBaseIT {
    private static final String BASE = """
            mode: %s
            defaults: {threshold: 1, reset-timeout: 1h}
            protect:
              - preset: all
              - {annotated-with: Remote, optional: true, fallbacks: [value: from the base]}
              - {name: ledger, method: Ledger#post, optional: true}
            """;

    @TempDir
    Path folder;

    @Test
    void aChangeToTheBaseReachesThemAll() throws Exception {
        writeBase(BASE.formatted("enforce"));
        try (Child web = start(
                        "web",
                        "protect: [{preset: http-url-connection, breaker: {keys: {127.0.0.1: {threshold: 2}}}}]",
                        "new java.net.URL(\"http://127.0.0.1:" + Ports.unused() + "/\").openStream()",
                        "");
                Child shop = start("shop", "defaults: {auto: true}", "new Prices().fetch()", """
                        @interface Remote {}
                        @Remote class Prices { public String fetch() { throw new IllegalStateException(); } }
                        """);
                Child batch = start(
                        "batch",
                        "protect: [{name: ledger, fallbacks: [value: queued]}]",
                        "Ledger.post()",
                        "class Ledger { static String post() { throw new IllegalStateException(); } }")) {
            assertThat(List.of(web.ask(""), web.ask(""), web.ask("")))
                    .containsExactly("ConnectException", "ConnectException", "IOException");
            assertThat(shop.ask("")).isEqualTo("from the base");
            assertThat(batch.ask("")).isEqualTo("queued");

            writeBase(BASE.formatted("never"));
            for (Child app : List.of(web, shop, batch)) {
                app.awaitLog("base.yaml:1: mode: ");
            }
            assertThat(batch.ask("")).isEqualTo("queued");

            writeBase(BASE.formatted("observe"));
            await().until(() -> web.ask(""), "ConnectException"::equals);
            await().until(() -> shop.ask(""), "IllegalStateException"::equals);
            await().until(() -> batch.ask(""), "IllegalStateException"::equals);
            for (Child app : List.of(web, shop, batch)) {
                assertThat(app.finish().err()).doesNotContain(" WARN rule ");
            }
        }
        Child check = Jvm.in(folder.resolve("batch"))
                .run("-jar", Jvm.AGENT_JAR.toString(), "check", "retrofuse.yaml", "--app", "classes")
                .assertSucceeded();
        assertThat(check.out()).contains("threshold: 1 # ../base.yaml:2");
        assertThat(check.err()).doesNotContain("Remote", "ledger");
    }

    private void writeBase(String text) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("next"), text),
                folder.resolve("base.yaml"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** The app makes its call for each line that it reads, and prints the result or the exception's name. */
    private Child start(String name, String ownConfig, String call, String classes) throws IOException {
        Path home = Files.createDirectory(folder.resolve(name));
        Path compiled = Sources.compile(home.resolve("classes"), """
                public class Main {
                    public static void main(String[] arguments) {
                        for (java.util.Scanner lines = new java.util.Scanner(System.in); lines.hasNextLine(); lines.nextLine()) {
                            try {
                                System.out.println(%s);
                            } catch (Exception e) {
                                System.out.println(e.getClass().getSimpleName());
                            }
                        }
                    }
                }
                """.formatted(call) + classes);
        return Jvm.in(home)
                .agent("include: ../base.yaml\n" + ownConfig)
                .classPath(compiled)
                .start("Main");
    }
}
