package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.Configs.errors;
import static dev.retrofuse.agent.config.Configs.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The two ways to ask for an auto breaker. */
class AutoConfigTest {
    private static final String TWO_RULES = """
            protect:
              - {name: prices, method: a.B#c, breaker: auto, fallbacks: [{method: d, breaker: auto}, method: e]}
              - {name: stock, method: a.B#f, breaker: AUTO}
            """;

    @Test
    void eachRuleAndFallbackGetsItsOwn() throws ConfigException {
        Config config = read(TWO_RULES);

        assertThat(config.breakers)
                .extracting(breaker -> breaker.name, breaker -> breaker.auto)
                .containsExactly(
                        tuple("prices", true),
                        tuple("prices.fallback-1", true),
                        tuple("prices.fallback-2", false),
                        tuple("stock", true));
        assertThat(config.rules).extracting(rule -> rule.breaker).containsExactly("prices", "stock");
    }

    @Test
    void theSettingsInForceHaveNoTripSettingAndReadBackTheSame() throws ConfigException {
        Config config = read(TWO_RULES);

        assertThat(config.breakers.get(0).effective).isEqualTo(Map.of("auto", "true", "max-keys", "1000"));
        assertThat(read(new Yaml().dump(config.describe().plain())).describe().plain())
                .isEqualTo(config.describe().plain());
    }

    @Test
    void oneRuleOnAutoMayObserveWhileAnotherEnforces() throws ConfigException {
        assertThat(read(TWO_RULES.replace("name: stock", "name: stock, mode: observe")).rules)
                .extracting(rule -> rule.mode)
                .containsExactly(Mode.ENFORCE, Mode.OBSERVE);
    }

    @Test
    void aDeclaredBreakerOfThatNameIsSharedLikeAnyOther() throws ConfigException {
        Config config = read(TWO_RULES.replace("AUTO", "auto") + "breakers: {auto: {threshold: 2}}");

        assertThat(config.rules).extracting(rule -> rule.breaker).containsOnly("auto");
        assertThat(config.breakers).noneMatch(breaker -> breaker.auto);
        assertThat(config.breakers.get(0).threshold).isEqualTo(2);
        assertThat(errors(TWO_RULES + "breakers: {auto: {}}"))
                .endsWith(":3: breaker: \"AUTO\" is not declared under \"breakers\"; did you mean \"auto\"?");
    }

    @Test
    void aDeclaredOneKeepsItsLimits() throws ConfigException {
        BreakerSpec breaker = declared("auto: true, max-concurrent: 20, rate-limit: 5/s, max-wait: 1s, max-keys: 7");

        assertThat(breaker.auto).isTrue();
        assertThat(breaker.effective).containsOnlyKeys("auto", "max-concurrent", "rate-limit", "max-wait", "max-keys");
        assertThat(breaker.maxConcurrent).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource({"TRUE, true", "yes, true", "On, true", "false, false", "no, false", "off, false"})
    void itIsOnOrOffInYamlsWords(String word, boolean on) throws ConfigException {
        BreakerSpec breaker = declared("auto: " + word);

        assertThat(breaker.auto).isEqualTo(on);
        assertThat(breaker.effective.containsKey("threshold")).isEqualTo(!on);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "threshold: 5",
                "failure-rate: 50%",
                "window: 30s",
                "minimum-calls: 500",
                "slow-call: 2s",
                "reset-timeout: 5s",
                "max-reset-timeout: 1s",
                "success-threshold: 2",
                "probe-timeout: 5s"
            })
    void aTripSettingBesideItIsRefusedOnceWithTheReason(String setting) {
        assertThat(errors("protect: []\nbreakers:\n  db:\n    auto: true\n    " + setting))
                .isEqualTo("retrofuse.yaml:5: " + setting.substring(0, setting.indexOf(':'))
                        + ": cannot go with \"auto\", which decides by itself when the breaker opens and closes;"
                        + " remove one of the two");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {protect: [], breakers: {a: {auto: maybe}}}                       | auto: expected true or false
            {protect: [{method: a.B#c, breaker: atuo}]}                       | did you mean "auto"?
            {protect: [{method: a.B#c, auto: true}]}                          | it belongs in a breaker
            {protect: [{name: a, method: a.B#c, breaker: auto}], breakers: {a: {}}} | an auto breaker named "a", but
            """)
    void aSlipIsExplained(String config, String explanation) {
        assertThat(errors(config)).contains(explanation).hasLineCount(1);
    }

    private static BreakerSpec declared(String settings) throws ConfigException {
        return read("protect: []\nbreakers: {db: {" + settings + "}}").breakers.get(0);
    }
}
