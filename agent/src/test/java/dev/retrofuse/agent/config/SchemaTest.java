package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.retrofuse.agent.config.read.SchemaGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
                .usingCharset(UTF_8)
                .hasSameTextualContentAs(copy, UTF_8);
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
            List<Path> files = all.filter(file -> file.toString().endsWith(".yaml")
                            && !file.getParent().endsWith("kubernetes")
                            && !file.getParent().endsWith("monitoring"))
                    .toList();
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

    /** Each key's values are tried bare and in quotes, since YAML gives the schema a number for one and text for the other. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {protect: [preset: @]}                             | apache_httpclient_5, ApacheHttpClient4, apache-httpclient, OK-HTTP, ALL, hikary
            {protect: [], mode: @}                             | off, OFF, Observe, ob-serve, never, 1
            {protect: [], @: off}                              | mode, MODE, mo_de, modes, $schema, schema
            {@: []}                                            | protect, Protect, PROTECT, breakers
            {protect: [{@: feign}]}                            | preset, Preset, name, annotatedWith, ANNOTATED_WITH
            {protect: [], defaults: {@: 1s}}                   | reset-timeout, RESET_TIMEOUT, resettimeout, ResetTimeout, reset.timeout
            {protect: [], defaults: {auto: @}}                 | true, tRUE, yes, Off, maybe, 1
            {protect: [], defaults: {threshold: @}}            | 1, 10.0, 1e+06, 1.5e+06, 0, -1, 1.5, many
            {protect: [], defaults: {reset-timeout: @}}        | 0, 0s, 30, 1m30s, 1h0m0s, 30s1m, 1.5 Hours, 5 parsecs, PT30S, PT, P1D, 1..5s, -1s
            {protect: [], defaults: {slow-call: @}}            | 0, 0s, 0.5s, 500ms, 500µs
            {protect: [], defaults: {failure-rate: @}}         | 50, 50%, 50 %, 1, 0.5, 0.5%, 0, 100, 101, 100.5%
            {protect: [{preset: feign, retry: {budget: @}}]}   | 0, 0.5, 0.5%, 20, 101%
            {protect: [], defaults: {window: @}}               | 100 calls, 1 call, 100, 30s, 0 calls, 0s, long
            {protect: [], defaults: {rate-limit: @}}           | 100/s, 20/5m, 1 per hour, 1e+06/s, 100, 0/s, 5/0s, 5/week
            {protect: [], http: {port: @}}                     | 0, 9464, 9464.0, 65535, 65536, -1, http
            """)
    void agreesWithTheAgentOnEachValue(String template, String values) {
        List<Boolean> verdicts = new ArrayList<>();
        for (String value : values.split(", ", -1)) {
            verdicts.add(assertAgreesOn(template.replace("@", value)));
            assertAgreesOn(template.replace("@", "'" + value + "'"));
        }
        assertThat(verdicts).contains(true, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {protect: null}                                                             | false
            {protect: {preset: feign}}                                                  | true
            {protect: {name: a}}                                                        | false
            {protect: [], include: null}                                                | true
            {protect: [{preset: feign, fallbacks: null, key: null, retry: null}]}       | true
            {protect: [{preset: feign, record-exceptions: null}]}                       | false
            {protect: [{preset: feign, inject: null}]}                                  | false
            {protect: [{preset: feign, hedge: {Delay: 1s}}]}                            | true
            {protect: [{preset: feign, breaker: {slow-call: 1s, keys: {a: {auto: on}}}}]} | true
            {protect: [{preset: feign, breaker: {keys: {a: {max-keys: 1}}}}]}           | false
            {protect: [{preset: feign, breaker: [a]}]}                                  | false
            {protect: [], fleet: {url: "redis://a"}}                                    | false
            {protect: [], fleet: null}                                                  | false
            {protect: [], fleet: {URL: "redis://a", Group: b}}                          | true
            """)
    void agreesWithTheAgentOnEachShape(String config, boolean valid) {
        assertThat(assertAgreesOn(config)).isEqualTo(valid);
    }

    @Test
    void letsAFileLeaveThingsToThoseThatItIncludes() {
        assertThat(errorsIn(new Yaml().load("{include: a.yaml, fleet: {group: b}}")))
                .isEmpty();
        assertThat(errorsIn(new Yaml().load("{include: a.yaml, protect: [{name: a, mode: off}]}")))
                .isEmpty();
    }

    private boolean assertAgreesOn(String config) {
        Throwable refusal = catchThrowable(() -> Configs.read(config));
        List<?> errors = errorsIn(new Yaml().load(config));
        assertThat(errors.isEmpty())
                .as("%s%nagent: %s%nschema: %s", config, refusal, errors)
                .isEqualTo(refusal == null);
        return refusal == null;
    }

    private List<?> errorsIn(Object config) {
        JsonNode document = json.valueToTree(config);
        return schema.validate(document);
    }
}
