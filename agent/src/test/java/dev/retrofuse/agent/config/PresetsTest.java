package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PresetsTest {
    private static final Path FOLDER = Path.of("..", "config", "presets");

    static Config parse(String text) throws ConfigException {
        return new ConfigFile(Path.of("retrofuse.yaml"), text.getBytes(UTF_8)).parse();
    }

    static List<String> names() {
        return Presets.NAMES;
    }

    @Test
    void everyFileInTheFolderIsAPreset() {
        assertThat(FOLDER.toFile().list())
                .containsExactlyInAnyOrderElementsOf(
                        names().stream().map(name -> name + ".yaml").toList());
        assertThat(names()).isSorted();
    }

    @ParameterizedTest
    @MethodSource("names")
    void tellsSuggestHowToFindItsClient(String name) {
        ClientSpec client = Presets.clientOf(name);

        assertThat(!client.library.isEmpty() || !client.calls.isEmpty()).isTrue();
    }

    @Test
    void noTwoSayHowToBuildOneException() {
        assertThat(names().stream().flatMap(name -> Presets.clientOf(name).exceptions.keySet().stream()))
                .contains("feign.FeignException")
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"suggest: {library: a.B}", "exceptions: {a.B: new()}"})
    void whatItKnowsOfItsClientIsNoKeyOfARule(String key) {
        assertThatThrownBy(() -> parse("protect: [{preset: feign, " + key + "}]"))
                .hasMessageContaining("unknown key");
    }

    @ParameterizedTest
    @MethodSource("names")
    void isAWholeRuleThatOnlyCountsAndRejects(String name) throws ConfigException {
        Config config = parse("protect: [preset: " + name + "]");

        RuleSpec rule = config.rules.get(0);
        assertThat(rule.name).isEqualTo(name);
        assertThat(rule.key).isNotEmpty();
        assertThat(rule.recordExceptions).isNotEmpty();
        assertThat(rule.rejectWith).isNotNull();
        assertThat(rule.effective).doesNotContainKeys("retry", "fallbacks", "idempotency", "timeout");
        assertThat(config.breakers.get(0).threshold).isEqualTo(5);
        assertThat(config.breakers.get(0).resetTimeout).hasSeconds(30);
    }

    @ParameterizedTest
    @MethodSource("names")
    void aCopyOfItsFileDownToTheDashesIsTheSameRule(String name) throws Exception {
        RuleSpec copy = parse("protect:\n  -\n"
                        + Files.readString(FOLDER.resolve(name + ".yaml"))
                                .split("\n---", -1)[0]
                                .indent(4))
                .rules
                .get(0);

        Map<String, Object> preset =
                new HashMap<>(parse("protect: [preset: " + name + "]").rules.get(0).effective);
        preset.remove("preset");
        assertThat(copy.effective).isEqualTo(preset);
    }

    @Test
    void aKeyWrittenBesideItWinsHoweverItIsSpelled() throws ConfigException {
        RuleSpec rule = parse("protect: [{rejectWith: com.acme.Down, preset: FEIGN, name: partners, key: []}]")
                .rules
                .get(0);

        assertThat(rule.name).isEqualTo("partners");
        assertThat(rule.rejectWith).hasToString("com.acme.Down");
        assertThat(rule.key).isEmpty();
        assertThat(rule.recordResults).hasSize(1);
    }

    @Test
    void aKeyWrittenBesideItDropsWhatOnlyThatKeyNeeded() throws ConfigException {
        assertThat(neededKeys("preset: jedis")).containsExactly("method", "set-up", "key");
        assertThat(neededKeys("preset: jedis, setUp: [], key: this.host")).containsExactly("method");
        assertThat(neededKeys("preset: jedis, requires: {}")).isEmpty();
        assertThat(neededKeys("preset: jedis, key: [], requires: {library: a.B, needs: {key: a.C}}"))
                .containsExactly("key");
    }

    private static List<String> neededKeys(String rule) throws ConfigException {
        return parse("protect: [{" + rule + "}]").rules.get(0).requires.needs.stream()
                .map(need -> need.key)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {needs: {key: a.B}}                    | missing key "library"
            {library: a.B, needs: {kee: a.B}}      | did you mean "key"?
            {library: a.B, needs: {key: "a.*#c"}}  | expected a class name
            {only-with: {a.B: a.C}}                | missing key "library"
            {library: a.B, needs: {key: a.C or *}} | expected a class name
            {library: a.B, needs: [a.B]}           | expected keys and values
            """)
    void aMistakeUnderRequiresIsExplained(String requires, String explanation) {
        assertThatThrownBy(() -> parse("protect: [{method: a.B#c, requires: " + requires + "}]"))
                .hasMessageContaining(explanation);
    }

    @Test
    void anUnknownOneGetsASuggestionAndNoOtherError() {
        assertThatThrownBy(() -> parse("protect:\n  - preset: hikary"))
                .hasMessage("retrofuse.yaml:2: preset: there is no preset \"hikary\"; did you mean \"hikari\"?");
        assertThatThrownBy(() -> parse("protect: [preset: ../telegraph]"))
                .hasMessageEndingWith("the presets are all, " + String.join(", ", names()));
    }

    @Test
    void usingOneTwiceNeedsANameAndTheErrorIsOnTheUsersLine() {
        assertThatThrownBy(() -> parse("protect:\n  - preset: grpc\n\n\n  - preset: grpc"))
                .hasMessageStartingWith("retrofuse.yaml:5: the rule on line 2 is also named \"grpc\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"retry: {}", "fallbacks: [value: null]", "idempotency: {key: none}"})
    void aRequestObjectCannotBeAnsweredTwice(String key) {
        assertThatThrownBy(() -> parse("protect: [{preset: http-url-connection, " + key + "}]"))
                .hasMessageContaining("cannot work with \"once-per: this\"");
    }

    @Test
    void allStandsInItsPlaceForEachPresetThatNoOtherRuleNames() throws ConfigException {
        Config config = parse("""
                protect:
                  - {preset: Hikari, name: database}
                  - {Preset: ALL, breaker: auto, mode: observe}
                  - {preset: apache_httpclient_4, mode: off}
                """);

        List<RuleSpec> rest = config.rules.subList(1, config.rules.size() - 1);
        assertThat(rest)
                .allMatch(rule -> rule.optional && rule.mode == Mode.OBSERVE && rule.breaker.equals(rule.name))
                .extracting(rule -> rule.name)
                .containsExactlyElementsOf(names().stream()
                        .filter(name -> !name.matches("hikari|apache-httpclient-4"))
                        .toList());
        assertThat(config.breakers).filteredOn(breaker -> breaker.auto).hasSameSizeAs(rest);
        assertThat(config.rules.get(0).optional).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {preset: all, key: this}       | key: cannot go with "preset: all", which takes only mode, breaker,
            {preset: all, name: clients}   | name: cannot go with "preset: all"
            {preset: all, timeout: 5}      | 5 needs a unit
            {preset: all, braker: auto}    | did you mean "breaker"?
            {preset: all, breaker: none}   | "none" is not declared
            preset: all, preset: all       | preset: "all" is also on line 1
            preset: al                     | did you mean "all"?
            """)
    void aMistakeWithAllIsExplainedOnce(String rules, String explanation) {
        assertThatThrownBy(() -> parse("protect: [" + rules + "]"))
                .message()
                .contains(explanation)
                .hasLineCount(1);
    }

    @Test
    void oncePerTakesOnlyThis() {
        assertThatThrownBy(() -> parse("protect: [{method: a.B#c, once-per: thread}]"))
                .hasMessageEndingWith("once-per: expected this or outermost, found \"thread\"");
    }
}
