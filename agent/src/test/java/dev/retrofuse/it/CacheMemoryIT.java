package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Heap;
import dev.retrofuse.testing.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cached results are given back without waiting for their age or for another call. */
class CacheMemoryIT {
    private static final String CONFIG = """
            protect:
              - method: %s#page
                idempotency: {key: args, ttl: 1h}
                fallbacks: [last-good: {key: args, max-age: 1h}]
            """.formatted(App.class.getName());

    static class App {
        static Object page(int number) {
            return new int[] {number};
        }

        public static void main(String[] arguments) throws IOException {
            WeakReference<Object> page = new WeakReference<>(page(1));
            System.gc();
            System.out.println(page.refersTo(null) ? "not cached" : "kept");
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
            Heap.awaitCollection(page);
            System.out.println("collected");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whenTheirRuleIsRemovedOrTheAgentDetached(boolean detach, @TempDir Path folder) throws Exception {
        try (Child app =
                Jvm.in(folder).agent(CONFIG).classPath(Jvm.testClassPath()).start(App.class.getName())) {
            app.awaitOutput("kept");

            if (detach) {
                Jvm.in(folder)
                        .run("-jar", Jvm.AGENT_JAR.toString(), "detach", String.valueOf(app.pid()))
                        .assertSucceeded();
            } else {
                Files.writeString(folder.resolve("retrofuse.yaml"), "protect: []");
                app.awaitLog("reloaded");
            }

            assertThat(app.finish().assertSucceeded().out()).contains("collected");
        }
    }
}
