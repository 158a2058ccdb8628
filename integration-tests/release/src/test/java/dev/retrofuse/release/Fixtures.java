package dev.retrofuse.release;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The app and the configs under {@code src/test/resources}. */
final class Fixtures {
    private Fixtures() {}

    static String text(String name) throws IOException {
        return Files.readString(Jvm.CHECKOUT
                .resolve("integration-tests/release/src/test/resources")
                .resolve(name));
    }

    /** Compiles {@code Shop} against the released API, and returns its class files. */
    static Path compileShop(Path folder) throws IOException {
        List<String> options =
                List.of("--release", "8", "-cp", Version.RELEASED.apiJar().toString());
        return Sources.compile(folder.resolve("classes"), options, text("Shop.java"));
    }
}
