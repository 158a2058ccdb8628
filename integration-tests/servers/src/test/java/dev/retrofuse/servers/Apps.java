package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds apps from the parts under {@code src/test/resources/apps}. */
final class Apps {
    static final Path RESOURCES = Jvm.CHECKOUT.resolve("integration-tests/servers/src/test/resources");

    private Apps() {}

    static List<Path> sources(String... parts) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String part : parts) {
            try (Stream<Path> files = Files.list(RESOURCES.resolve("apps").resolve(part))) {
                files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
            }
        }
        return sources;
    }

    static Path compile(Path output, String... parts) throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path file : sources(parts)) {
            sources.add(Files.readString(file));
        }
        String classPath = Jvm.testClassPath() + File.pathSeparator + Jvm.API_JAR;
        return Sources.compile(output, List.of("--release", "17", "-cp", classPath), sources.toArray(String[]::new));
    }

    /** Writes {@code shop.war}, which knows nothing of Retrofuse. */
    static Path shop(Path folder, String... parts) throws IOException {
        Path content = Files.createDirectory(folder.resolve("shop"));
        Files.move(compile(folder.resolve("classes"), parts), webInf(content).resolve("classes"));
        return pack(content);
    }

    /** Writes {@code api.war} and {@code released-api.war}, each with an API jar of its own. */
    static List<Path> withOwnApi(Path folder) throws IOException {
        return List.of(
                withApi(folder.resolve("api"), Jvm.API_JAR),
                withApi(folder.resolve("released-api"), Needs.release().resolve("retrofuse-api.jar")));
    }

    private static Path withApi(Path content, Path apiJar) throws IOException {
        Files.move(
                compile(content.resolveSibling("classes"), "plain", "api"),
                webInf(content).resolve("classes"));
        Files.copy(apiJar, Files.createDirectory(webInf(content).resolve("lib")).resolve("retrofuse-api.jar"));
        return pack(content);
    }

    private static Path webInf(Path content) throws IOException {
        return Files.createDirectories(content.resolve("WEB-INF"));
    }

    private static Path pack(Path content) {
        String war = content + ".war";
        ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(jar.run(System.out, System.err, "cf", war, "-C", content.toString(), "."))
                .isZero();
        return Path.of(war);
    }
}
