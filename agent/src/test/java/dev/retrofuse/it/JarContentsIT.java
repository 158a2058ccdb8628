package dev.retrofuse.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What the agent jar holds, against what its SBOM and its notices say, and against the libraries' own jars. */
class JarContentsIT {
    private static final String ABOUT = "META-INF/retrofuse/";
    private static final String SHADED = "retrofuse-private/dev/retrofuse/shaded/";
    private static final Map<String, String> RELOCATED = Map.of(
            "net/bytebuddy/", "bytebuddy/",
            "com/fasterxml/jackson/", "jackson/",
            "org/yaml/snakeyaml/", "snakeyaml/",
            "picocli/", "picocli/",
            "io/prometheus/", "prometheus/",
            "redis/clients/", "redis/",
            "org/slf4j/", "slf4j/");

    @Test
    void everyClassIsOursOrRelocated() throws IOException {
        assertThat(names(Jvm.AGENT_JAR, ".*\\.class(data)?"))
                .isNotEmpty()
                .allMatch(name ->
                        name.matches("(retrofuse-private/)?(dev/retrofuse/|java/retrofuse/|java/lang/Retrofuse).*"));
    }

    @Test
    void theRelocatedClassesAreExactlyThoseOfTheLibrariesInTheSbom() throws Exception {
        Set<String> listed = new TreeSet<>();
        for (Library library : libraries()) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(library.jar()));
            assertThat(library.entry.path("hashes").findValuesAsText("content"))
                    .contains(HexFormat.of().formatHex(digest));
            assertThat(library.field("scope")).isEqualTo("required");
            Set<String> classes = names(library.jar(), "(?!META-INF/|module-info).*\\.class");
            assertThat(classes).as(library.coordinates()).isNotEmpty();
            classes.forEach(name -> listed.add(relocated(name)));
        }

        Set<String> shipped = names(Jvm.AGENT_JAR, SHADED + ".*\\.classdata");
        assertThat(shipped.stream().filter(name -> !listed.contains(name)))
                .as("shipped, but in no library of the SBOM")
                .isEmpty();
        assertThat(listed.stream().filter(name -> !shipped.contains(name)))
                .as("in a library of the SBOM, but not shipped")
                .isEmpty();
    }

    @Test
    void theNoticesNameEachLibraryOfTheSbomWithItsLicenceAndNoOther() throws IOException {
        List<Library> libraries = libraries();
        String notices = text(Jvm.AGENT_JAR, ABOUT + "THIRD-PARTY.txt");

        assertThat(notices.lines().filter(line -> line.matches("\\S+:\\S+:\\S+")))
                .containsExactlyInAnyOrderElementsOf(
                        libraries.stream().map(Library::coordinates).toList());
        for (Library library : libraries) {
            assertThat(notices).containsIgnoringNewLines(library.coordinates() + "    " + library.licence());
        }
        assertThat(names(Jvm.AGENT_JAR, ABOUT + "licenses/.*/.*"))
                .allMatch(name -> libraries.stream().anyMatch(library -> name.startsWith(library.folder())));
    }

    @Test
    void eachLibraryHasItsLicenceTextAndEveryNoticeThatItsOwnJarHas() throws IOException {
        for (Library library : libraries()) {
            for (String name : names(library.jar(), "(?i)(?!.*(\\.class|/)$).*(licen[cs]e|notice|copying).*")) {
                assertThat(text(Jvm.AGENT_JAR, library.folder() + name.replaceFirst("^META-INF/", "")))
                        .isEqualTo(text(library.jar(), name));
            }
            assertThat(library.licence())
                    .as("the licence of %s; read what a new one requires", library.coordinates())
                    .isIn("Apache-2.0", "MIT");
            if (library.licence().equals("MIT")) {
                assertThat(text(Jvm.AGENT_JAR, library.folder() + "LICENSE"))
                        .contains("Copyright", "Permission is hereby granted");
            }
        }
        assertThat(text(Jvm.AGENT_JAR, ABOUT + "licenses/Apache-2.0.txt")).contains("END OF TERMS AND CONDITIONS");
    }

    private static List<Library> libraries() throws IOException {
        assumeFalse(
                System.getProperty("maven.mode").equals("offline=true"),
                "needs an SBOM, which Maven makes only online");
        JsonNode sbom = new ObjectMapper().readTree(text(Jvm.AGENT_JAR, ABOUT + "retrofuse-agent.cdx.json"));
        List<Library> libraries = new ArrayList<>();
        sbom.path("components").forEach(entry -> libraries.add(new Library(entry)));
        libraries.removeIf(library -> library.field("group").equals("dev.retrofuse"));
        assertThat(libraries).isNotEmpty();
        return libraries;
    }

    private static String relocated(String name) {
        return RELOCATED.entrySet().stream()
                .filter(move -> name.startsWith(move.getKey()))
                .map(move ->
                        SHADED + move.getValue() + name.substring(move.getKey().length()) + "data")
                .findFirst()
                .orElse(name);
    }

    private static Set<String> names(Path jar, String pattern) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches(pattern))
                    .collect(Collectors.toSet());
        }
    }

    private static String text(Path jar, String name) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            assertThat(zip.getEntry(name)).as("%s in %s", name, jar).isNotNull();
            try (InputStream in = zip.getInputStream(zip.getEntry(name))) {
                return new String(in.readAllBytes(), UTF_8);
            }
        }
    }

    private record Library(JsonNode entry) {
        String field(String name) {
            return entry.path(name).asText();
        }

        String coordinates() {
            return field("group") + ":" + field("name") + ":" + field("version");
        }

        String licence() {
            return String.join(" or ", entry.path("licenses").findValuesAsText("id"));
        }

        String folder() {
            return ABOUT + "licenses/" + field("name") + "/";
        }

        Path jar() {
            return Path.of(
                    System.getProperty("local.repository"),
                    field("group").replace('.', '/'),
                    field("name"),
                    field("version"),
                    field("name") + "-" + field("version") + ".jar");
        }
    }
}
