package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.retrofuse.agent.config.read.SchemaGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** Keeps the schema that editors use in step with what the agent reads. */
class SchemaTest {
    private static final Path CONFIG = Path.of("..", "config");

    private final ObjectMapper json = new ObjectMapper();
    private final JsonNode tree;
    private final Schema schema;

    SchemaTest() throws IOException {
        tree = json.readTree(CONFIG.resolve("retrofuse.schema.json").toFile());
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(tree);
    }

    @Test
    void isWhatTheDeclarationsGive() throws IOException {
        String generated = SchemaGenerator.generate(Config.SETTINGS);
        Path copy = Files.writeString(Path.of("target", "retrofuse.schema.json"), generated);

        assertThat(CONFIG.resolve("retrofuse.schema.json"))
                .as("To regenerate the schema: cp agent/target/retrofuse.schema.json config/")
                .hasSameTextualContentAs(copy);
    }

    @Test
    void definesEveryTypeThatItNames() {
        assertThat(tree.findValuesAsText("$ref"))
                .isNotEmpty()
                .allMatch(path -> tree.at(path.substring(1)).isObject());
    }

    @Test
    void offersEveryPreset() {
        assertThat(tree.at("/definitions/preset/anyOf/0/enum"))
                .extracting(JsonNode::asText)
                .containsExactlyElementsOf(Presets.CHOICES);
    }

    @Test
    void acceptsEveryShippedFile() throws IOException {
        try (Stream<Path> all = Files.walk(CONFIG)) {
            List<Path> files =
                    all.filter(file -> file.toString().endsWith(".yaml")).toList();
            assertThat(files).hasSizeGreaterThanOrEqualTo(Presets.NAMES.size());
            for (Path file : files) {
                Object content =
                        new Yaml().loadAll(Files.readString(file)).iterator().next();
                boolean isOneRule = file.getParent().endsWith("presets");
                assertThat(errorsIn(isOneRule ? Map.of("protect", List.of(content)) : content))
                        .as("%s", file)
                        .isEmpty();
            }
        }
    }

    @Test
    void acceptsEachSpellingAndVariablesAsTheAgentDoes() throws ConfigException {
        String config = """
                mode: off
                fallback_classpath: fallbacks.jar
                breakers:
                  plain:
                  learning: {auto: true, max-concurrent: 5}
                  pricing: {resetTimeout: 2 hours, success_threshold: "${PROBES:2}", failure-rate: 50, max-wait: 0}
                protect:
                  - preset: Hikari
                  - preset: ApacheHttpClient5
                    mode: ${MODE:observe}
                  - method: com.acme.Prices#fetch(String, int)
                    breaker: pricing
                    timeout: PT2S
                    timeoutMode: ABANDON
                    recordExceptions: {type: java.sql.SQLException, when: {exception.errorCode: [1, 5..9]}}
                    retry: {attempts: 2, budget: 20%}
                    hedge: {delay: 100ms, budget: 5%}
                    idempotency: {key: args}
                    inject: {rate: 10%, delay: 1.5s}
                    fallbacks: [method: replica, lastGood: {key: none, maxAge: 1m}, value: null]
                http: {port: "${PORT:9464}"}
                fleet: {url: "redis://localhost:6379", group: shop, quorum: 2}
                """;

        assertThat(errorsIn(new Yaml().load(config))).isEmpty();
        assertThat(new ConfigFile(Path.of("retrofuse.yaml"), config.getBytes(UTF_8)).parse().rules)
                .hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{mode: enforce}",
                "{protect: [{preset: feign, hedge: {budget: 5%}}]}",
                "{protect: [{name: nothing}]}",
                "{protect: [preset: hikary]}",
                "{protect: [method: com.acme.Prices.fetch]}",
                "{protect: [{preset: feign, timeout: 30}]}",
                "{protect: [{preset: feign, timeoutMode: never}]}",
                "{protect: [], breakers: {a: {treshold: 5}}}",
                "{protect: [], breakers: {a: {threshold: many}}}",
                "{protect: [], breakers: {a: {auto: maybe}}}"
            })
    void marksAnError(String config) {
        assertThat(errorsIn(new Yaml().load(config))).isNotEmpty();
    }

    private List<?> errorsIn(Object config) {
        JsonNode document = json.valueToTree(config);
        return schema.validate(document);
    }
}
