package dev.retrofuse.telemetry;

import dev.retrofuse.clients.Libraries;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Builds the apps under {@code apps/telemetry}. Each calls {@code Prices}, to which all that can happen to a call happens. */
final class Host {
    static final String RULES = """
            protect:
              - name: prices
                method: Prices#fetch
                key: args[0]
                breaker: {threshold: 3, reset-timeout: 1h}
                retry: {attempts: 3, delay: 1ms}
                fallbacks: [value: cached]
              - {name: slow, method: Prices#slow, timeout: 50ms, fallbacks: [value: late]}
              - {name: later, method: Prices#later, timeout: 2s, hedge: {delay: 10ms}, fallbacks: [value: never]}
            """;

    private static final Path APPS =
            Jvm.CHECKOUT.resolve("integration-tests/clients/src/test/resources/apps/telemetry");

    private Host() {}

    /** With the app and its libraries on the class path, and no agent yet. */
    static Jvm of(Path folder, int jdk, String app, String... libraries) throws IOException {
        Jvm jvm = Jvm.in(folder).jdk(Needs.jdk(jdk));
        String jars = Libraries.classPath(libraries);
        return jvm.classPath(compile(folder, jdk, app, jars), jars);
    }

    static Path compile(Path folder, int jdk, String app, String jars) throws IOException {
        return Sources.compile(
                folder.resolve(app),
                List.of("--release", "" + Math.min(jdk, 17), "-cp", jars),
                Files.readString(APPS.resolve(app + ".java")),
                Files.readString(APPS.resolve("Prices.java")));
    }
}
