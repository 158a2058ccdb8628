package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the apps under {@code src/test/resources/apps}, and finds the jars that they run with. */
final class Apps {
    static final Path BUILT = Jvm.CHECKOUT.resolve("integration-tests/hosts/target");

    private Apps() {}

    /** Compiles for Java 8. */
    static Path compile(String app, Path folder, Object... classPath) throws IOException {
        return compile(app, folder, List.of("--release", "8", "-cp", path(classPath)));
    }

    /** Returns the folder of class files. The app's config, if it has one, is put beside that. */
    static Path compile(String app, Path folder, List<String> options) throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path file : filesIn(BUILT.resolve("test-classes/apps").resolve(app))) {
            if (file.endsWith("retrofuse.yaml")) {
                Files.copy(file, folder.resolve("retrofuse.yaml"));
            } else {
                sources.add(Files.readString(file));
            }
        }
        return Sources.compile(folder.resolve(app), options, sources.toArray(String[]::new));
    }

    /** The jars on the tests' own class path whose file names start with one of these. */
    static List<Path> libraries(String... prefixes) {
        return Stream.of(Jvm.testClassPath().split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> Stream.of(prefixes).anyMatch(jar.getFileName().toString()::startsWith))
                .toList();
    }

    /** A class path of these entries, and lists of entries. */
    static String path(Object... entries) {
        return Stream.of(entries)
                .flatMap(entry -> entry instanceof List<?> list ? list.stream() : Stream.of(entry))
                .map(String::valueOf)
                .collect(Collectors.joining(File.pathSeparator));
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    /** Packs the folder, and returns the archive. */
    static Path jar(Path archive, Path content, String... manifestLines) throws IOException {
        Path manifest = Files.write(archive.resolveSibling("manifest.txt"), List.of(manifestLines));
        tool("jar", "cfm", archive.toString(), manifest.toString(), "-C", content.toString(), ".");
        return archive;
    }

    static void tool(String name, String... arguments) {
        assertThat(java.util.spi.ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
