package dev.retrofuse.release;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** A config of the release is accepted today, and {@code check} prints the same settings and defaults for it. */
class ConfigsIT {
    private static final Pattern KEY_OF_SEVERAL_WORDS = Pattern.compile("[a-z]+(-[a-z]+)+:");

    @TempDir
    Path folder;

    @Test
    void theSampleHasEveryKeyOfTheReleasedSchema() throws IOException {
        JsonNode schema = new ObjectMapper()
                .readTree(
                        Needs.release().resolve("config/retrofuse.schema.json").toFile());
        Set<String> keys = new TreeSet<>();
        schema.findValues("properties").forEach(section -> section.fieldNames().forEachRemaining(keys::add));
        schema.get("properties")
                .findValues("properties")
                .forEach(section -> section.fieldNames().forEachRemaining(keys::add));
        String sample = Fixtures.text("every-key.yaml") + everyPreset();

        assertThat(keys)
                .contains("protect", "quorum", "max-age", "budget")
                .allSatisfy(key -> assertThat(sample).contains(key + ":"));
    }

    @Test
    void everyKey() throws Exception {
        assertSameSettings("retrofuse.yaml", Fixtures.text("every-key.yaml"), UTF_8);
    }

    @Test
    void camelCaseInUtf16WithWindowsLineEndings() throws Exception {
        String config = respell(key -> Pattern.compile("-(.)")
                .matcher(key)
                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT)));
        assertSameSettings("retrofuse.yml", config.replace("\n", "\r\n"), UTF_16);
    }

    @Test
    void snakeCase() throws Exception {
        assertSameSettings("retrofuse.yaml", respell(key -> key.replace('-', '_')), UTF_8);
    }

    @Test
    void jsonWithACommentAndATrailingComma() throws Exception {
        String json = new ObjectMapper()
                .writeValueAsString(
                        new Yaml().load(Fixtures.text("every-key.yaml").replace("mode: off", "mode: 'off'")));
        assertSameSettings("retrofuse.json", "// a comment\n" + json.replaceFirst("}$", ",}"), UTF_8);
    }

    @Test
    void theDemosConfig() throws Exception {
        assertSameSettings("retrofuse.yaml", Files.readString(Needs.release().resolve("config/demo.yaml")), UTF_8);
    }

    @Test
    void presetsThatAUserHasCopied() throws Exception {
        List<Object> rules = new ArrayList<>();
        for (Path preset : releasedPresets()) {
            rules.add(new Yaml().load(Files.readString(preset)));
        }
        assertSameSettings("retrofuse.yaml", new Yaml().dump(Map.of("protect", rules)), UTF_8);
    }

    /** What a preset matches and counts may be corrected. Its names, which alerts use, and its rejection may not. */
    @Test
    void everyPresetKeepsItsNamesAndItsRejectionAndCanBeOverridden() throws Exception {
        Files.writeString(folder.resolve("retrofuse.yaml"), everyPreset());
        List<String> promised = settings(Version.RELEASED, "retrofuse.yaml").stream()
                .filter(fact ->
                        fact.matches("/breakers/.*|/protect/[^/]+/(name|breaker|mode|reject-with|timeout) = .*"))
                .toList();

        assertThat(promised).filteredOn(fact -> fact.contains("/name = ")).hasSize(10);
        // A rejection may gain a stand-in, for the versions of a library that lack its type.
        Facts.assertKept(
                promised,
                settings(Version.TODAY, "retrofuse.yaml").stream()
                        .map(fact -> fact.replaceFirst("(/reject-with = \\S+) or .*", "$1\""))
                        .toList());
    }

    private static String everyPreset() throws IOException {
        return releasedPresets().stream()
                .map(file -> "  - {preset: %s, timeout: 9s}\n"
                        .formatted(file.getFileName().toString().replace(".yaml", "")))
                .collect(Collectors.joining("", "protect:\n", ""));
    }

    private static List<Path> releasedPresets() throws IOException {
        try (Stream<Path> files = Files.list(Needs.release().resolve("config/presets"))) {
            return files.sorted().toList();
        }
    }

    private static String respell(UnaryOperator<String> spelling) throws IOException {
        return KEY_OF_SEVERAL_WORDS
                .matcher(Fixtures.text("every-key.yaml"))
                .replaceAll(key -> spelling.apply(key.group()));
    }

    private void assertSameSettings(String file, String config, Charset charset) throws Exception {
        Files.writeString(folder.resolve(file), config, charset);
        Facts.assertKept(corrected(settings(Version.RELEASED, file)), settings(Version.TODAY, file));
    }

    private List<String> settings(Version version, String file) throws Exception {
        Jvm jvm = Jvm.in(folder).env("FROM_ENVIRONMENT", "7").options("-Dfrom.property=8");
        return Facts.ofDocument(
                version.start(jvm, "check", file).awaitExit().assertSucceeded().out());
    }

    /** The release printed a null as text, and a literal <code>${</code> bare, so that neither read back the same. */
    private static List<String> corrected(List<String> released) {
        return released.stream()
                .map(fact -> fact.replaceFirst(" = \"null\"$", " = null").replace("${", "$${"))
                .toList();
    }
}
