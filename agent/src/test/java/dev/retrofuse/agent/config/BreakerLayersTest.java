package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.Configs.errors;
import static dev.retrofuse.agent.config.Configs.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How {@code defaults}, a breaker's own settings and its {@code keys} override one another. */
class BreakerLayersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {threshold: 2}                         | {slow-call: 1s}                      | threshold=2 slow-call=1s reset-timeout=30s
            {threshold: 2}                         | {threshold: 9}                       | threshold=9 reset-timeout=30s
            {auto: true}                           | {max-concurrent: 3}                  | auto=true max-concurrent=3 max-wait=0s
            {auto: true}                           | {slow-call: 1s}                      | threshold=5 slow-call=1s reset-timeout=30s
            {auto: true}                           | {auto: false}                        | auto=false threshold=5 reset-timeout=30s
            {threshold: 2, max-concurrent: 3}      | auto                                 | auto=true max-concurrent=3 max-wait=0s
            {threshold: 2, window: 30s}            | {failure-rate: 50%}                  | failure-rate=50% window=30s minimum-calls=20 reset-timeout=30s
            {window: 30s, max-wait: 1s}            | {}                                   | threshold=5 reset-timeout=30s
            {minimum-calls: 500}                   | {failure-rate: 5%, window: 10 calls} | failure-rate=5% window=10 calls minimum-calls=10 reset-timeout=30s
            {max-reset-timeout: 40s}               | {}                                   | threshold=5 reset-timeout=30s max-reset-timeout=40s
            {max-reset-timeout: 40s}               | {reset-timeout: 1m}                  | threshold=5 reset-timeout=1m
            """)
    void theNarrowerSettingsWin(String defaults, String own, String expected) throws ConfigException {
        Config config = read("{defaults: %s, protect: {preset: feign, breaker: %s}}".formatted(defaults, own));

        assertThat(config.breakers).singleElement().matches(breaker -> breaker.name.equals("feign"));
        assertThat(summary(config.breakers.get(0))).isEqualTo(expected);
    }

    @Test
    void defaultsReachDeclaredBreakersButNotAFallbacksOwn() throws ConfigException {
        Config config = read("""
                defaults: {auto: true}
                breakers: {shared: {}}
                protect: {name: r, method: A#b, fallbacks: [method: c, {method: d, breaker: {threshold: 1}}]}
                """);

        assertThat(config.breakers)
                .extracting(BreakerLayersTest::summary)
                .containsExactly(
                        "auto=true", "auto=true", "threshold=3 reset-timeout=60s", "threshold=1 reset-timeout=60s");
    }

    @ParameterizedTest
    @CsvSource({
        "api.partner.example, 3",
        "API.Partner.Example:8443, 3",
        "eu.partner.example, 2",
        "eu.partner.example:9, 4",
        "partner.example, 1",
        "inherited, 6"
    })
    void aKeyHasTheSettingsOfItsNarrowestPattern(String key, int threshold) throws ConfigException {
        BreakerSpec breaker = read("""
                defaults: {keys: {inherited: {threshold: 6}, "*": {threshold: 7}}}
                protect:
                  preset: feign
                  breaker:
                    reset-timeout: 9s
                    keys:
                      "*": {threshold: 1}
                      "*.partner.example": {threshold: 2}
                      api.partner.example: {threshold: 3}
                      "*.partner.example:9": {threshold: 4}
                """).breakers.get(0);

        assertThat(breaker.keys.entrySet().stream()
                        .filter(entry -> entry.getKey().matches(key))
                        .findFirst())
                .map(entry -> summary(entry.getValue()))
                .contains("threshold=" + threshold + " reset-timeout=9s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {defaults: {auto: true, threshold: 1}, protect: []}                 | cannot go with "auto"
            {defaults: {keys: {a: {treshold: 1}}}, protect: []}                 | did you mean "threshold"?
            {protect: {method: A#b, breaker: {window: 1s}}}                     | has no effect without failure-rate
            {protect: {method: A#b, breaker: {keys: {a: {}}}}}                  | has no effect without a "key" on the rule
            {protect: {preset: feign, breaker: {keys: {a: {keys: {}}}}}}        | unknown key "keys"
            {protect: {preset: feign, breaker: {}}, breakers: {feign: {}}}      | that name is taken
            """)
    void aMistakeIsExplainedOnce(String config, String explanation) {
        assertThat(errors(config)).hasLineCount(1).contains(explanation);
    }

    @Test
    void settingsThatReachNoKeyAreWarnedOf() throws ConfigException {
        Config config = read("""
                breakers:
                  "p[slow.example]": {threshold: 1}
                  p: {keys: {a: {}}}
                protect: {method: A#b, breaker: p}
                """);

        assertThat(config.warnings)
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("retrofuse.yaml:2: ")
                                .contains("keys: {\"slow.example\""),
                        line -> assertThat(line)
                                .startsWith("retrofuse.yaml:3: ")
                                .contains("has a \"key\""));
    }

    @Test
    void patternsAreCountedForEachBreakerThatGetsThem() {
        String keys = IntStream.range(0, 600).mapToObj(n -> "k" + n + ": {}").collect(Collectors.joining(","));

        assertThat(errors("{defaults: {keys: {" + keys + "}}, protect: [preset: all]}"))
                .hasLineCount(1)
                .contains("over the limit of 10,000 patterns");
    }

    private static String summary(BreakerSpec breaker) {
        return breaker.effective.entrySet().stream()
                .filter(setting -> !setting.getKey().matches("success-threshold|probe-timeout|max-keys"))
                .map(Map.Entry::toString)
                .collect(Collectors.joining(" "));
    }
}
