package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.Configs.errors;
import static dev.retrofuse.agent.config.Configs.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.cli.SettingsYaml;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that come from Helm, from an editor with another encoding, or from {@code check} itself. */
class AsToolsWriteItTest {
    @ParameterizedTest
    @CsvSource({"10.0, 10", "1e+06, 1000000", "1.5E+6, 1500000", "10.00, 10"})
    void aWholeNumberMayBePrintedAsAFloat(String written, int value) throws ConfigException {
        BreakerSpec breaker = read("{protect: [], breakers: {a: {threshold: %s, rate-limit: %1$s/s}}}"
                        .formatted(written))
                .breakers
                .get(0);

        assertThat(breaker.threshold).isEqualTo(value);
        assertThat(breaker.effective).containsEntry("threshold", String.valueOf(value));
        assertThat(breaker.rateLimit.calls).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({
        "10.5, whole number",
        "1e999999999, whole number",
        "1e-999999999, whole number",
        "10.000, could be 10 or 10000"
    })
    void anyOtherNumberIsRefused(String written, String why) {
        assertThat(errors("{protect: [], defaults: {threshold: " + written + "}}"))
                .contains(why);
    }

    @ParameterizedTest
    @CsvSource({
        "1m30s, PT90S",
        "1h0m0s, PT1H",
        "2m0.5s, PT120.5S",
        "1 hour 30 minutes, PT90M",
        "500µs, PT0.0005S",
        "1e+06ms, PT1000S"
    })
    void aDurationMayHaveSeveralUnits(String written, Duration value) throws ConfigException {
        assertThat(read("protect: {method: A#b, timeout: " + written + "}")
                        .rules
                        .get(0)
                        .timeout)
                .isEqualTo(value);
    }

    @Test
    void aDamagedCharacterMattersOnlyInAKeyOrAValue() throws ConfigException {
        assertThat(read("a.yaml", "# Grüße\nprotect: [method: A#b] # é\n".getBytes(ISO_8859_1)).rules)
                .hasSize(1);
        assertThat(read("a.json", "// Grüße\n{\"protect\": []}".getBytes(ISO_8859_1)).rules)
                .isEmpty();
        assertThat(read("protect: {method: A#b, name: \uFFFD}").rules.get(0).name)
                .isEqualTo("\uFFFD");

        assertThat(errors("a.yaml", "# é\nprotect:\n  name: Grüße".getBytes(ISO_8859_1)))
                .startsWith("a.yaml:3: not valid UTF-8");
        assertThat(errors("a.yaml", "breakers:\n  é: {}".getBytes(ISO_8859_1))).startsWith("a.yaml:2: not valid UTF-8");
    }

    @ParameterizedTest
    @CsvSource({"a.properties, protect[0].method=A#b", "a.toml, [[protect]]", "a.xml, <protect/>"})
    void anotherFormatIsNamedAsTheCause(String file, String text) {
        assertThat(errors(file, text.getBytes(UTF_8))).contains("a config is YAML, or JSON");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "'null'",
                "{a: null, b: 'null', c: , d: '', e: ~, f: '~', g: 'nULL'}",
                "[5, '5', true, 'true', 1e3, '1e3', '-1', 010, off]",
                "{'<<': {a: b}, '': 1, '$${key}': '$${A} $$${B}'}",
                "[\"two\\nlines\", \" \\t\\0\", 'a # b', '*', [], {}, [[]]]"
            })
    void whatCheckPrintsGivesTheSameValue(String value) throws Exception {
        Config config = read("""
                $schema: retrofuse.schema.json
                defaults: {failure-rate: 50%%, window: 5 calls}
                protect:
                  method: A#b
                  key:
                  record-results: {result: [null, '5xx']}
                  fallbacks:
                    value: %s
                """.formatted(value));

        Config again = read(SettingsYaml.of(config));

        assertThat(again.rules.get(0).fallbacks.get(0).value.toJson())
                .isEqualTo(config.rules.get(0).fallbacks.get(0).value.toJson());
        assertThat(again.rules.get(0).recordResults.get(0).get(0))
                .matches(
                        condition -> condition.matches(null) && condition.matches("5xx") && !condition.matches("null"));
        assertThat(again.breakers.get(0).effective).isEqualTo(config.breakers.get(0).effective);
    }
}
