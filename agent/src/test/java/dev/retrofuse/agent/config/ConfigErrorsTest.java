package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigErrorsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            treshold: 3                 | unknown key "treshold"; did you mean "threshold"?
            waitDurationInOpenState: 5s | that is Resilience4j's, and ours is "reset-timeout" in a breaker
            timeout: 2s                 | unknown key "timeout" in a breaker; it belongs in a rule
            max-keys: 3                 | duplicate key "max-keys"; it is also on line 4
            maxKeys: 3                  | duplicate key "max-keys"; it is also on line 4
            threshold: 0                | threshold: expected a whole number of at least 1, found "0"
            threshold: [1]              | threshold: expected one value, found a list
            threshold:                  | threshold: needs a value
            threshold: ${NOT_SET}       | "NOT_SET" is neither a system property nor an environment variable
            reset-timeout: 30           | reset-timeout: 30 needs a unit; write 30s or 30ms
            reset-timeout: 1,5s         | reset-timeout: expected a duration such as
            reset-timeout: -1s          | reset-timeout: expected a duration such as
            reset-timeout: 9999999d     | is over the limit of 3650 days
            failure-rate: 0.5           | failure-rate: 0.5 could be a fraction or a percentage; write 50% or 0.5%
            failure-rate: 150%          | failure-rate: 150% is over 100%
            window: 100                 | window: 100 needs a unit; write "100 calls" or 100s
            minimum-calls: 5            | minimum-calls: has no effect without failure-rate
            max-reset-timeout: 1s       | max-reset-timeout: is shorter than reset-timeout, 60s
            rate-limit: 100             | rate-limit: expected a rate such as 100/s
            threshold:3                 | expected "key: value", with a space after the colon
            """)
    void inABreaker(String line, String error) {
        assertThat(Configs.errors("protect: []\nbreakers:\n  b:\n    max-keys: 2\n    " + line))
                .startsWith("retrofuse.yaml:5: ")
                .contains(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            method: a.B #c                                    | leave no space before "#"
            method: a.B.c                                     | expected Type#method, found "a.B.c"
            method: a.B#<init>                                | a constructor cannot be protected
            method: a.B#*                                     | a list or a wildcard needs a name
            method: [a.B#c, a.B#d]                            | a list or a wildcard needs a name
            method: *Client#c                                 | put text that starts with "*" in quotes
            method: a.B#first                                 | the rule on line 3 is also named "B.first"
            {method: a.B#c(String, int)}                      | a comma ends the value, so put the whole method in quotes
            {method: a.B#c, key: args[0]}                     | an unquoted bracket inside [] or {}
            {method: a.B #c}                                  | no "#" inside it follows a space
            {method: a.B#c, breaker: pricng}                  | "pricng" is not declared under "breakers"; did you mean "pricing"?
            {method: a.B#c, name: pricing}                    | add "breaker: pricing" to use a declared one
            {method: a.B#c, breaker: pricing, mode: observe}  | observing and enforcing rules cannot share "pricing"
            {method: a.B#c, mode: obsrve}                     | expected enforce or observe or off, found "obsrve"; did you mean "observe"?
            {method: a.B#c, key: host}                        | key: expected a path that starts at this, args[N] or bean(Type)
            {method: a.B#c, key: result.id}                   | starts at something that the call does not have at this point
            {method: a.B#c, idempotency: {ttl: 1h}}           | missing key "key"
            {method: a.B#c, timeout-mode: abandon}            | timeout-mode: has no effect without timeout
            {method: a.B#c, retry: {maxAttempts: 3}}          | ours is "attempts" under retry
            {method: a.B#c, hedge: {budget: 5%}}              | missing key "delay", as in delay: 100ms
            {method: a.B#c, hedge: {delay: 0}}                | delay: must be longer than 0
            {method: a.B#c, hedge: {delay: 1s}, once-per: this} | hedge: cannot work with "once-per: this"
            {method: a.B#c, record-results: {result.code: 5xx}} | write the range as 500..599
            {method: a.B#c, fallbacks: [replica]}             | each entry is one of "method: name"
            {method: a.B#c, fallbacks: {method: d, value: 0}} | exactly one of method, last-good and value
            {method: a.B#c, inject: null}                     | inject: has nothing under it
            {name: lonely}                                    | missing key "method"
            method: "a.B#c                                    | a quote opens here and is never closed
            """)
    void inARule(String rule, String error) {
        assertThat(Configs.errors(
                        "breakers: {pricing: }\nprotect:\n  - {method: a.B#first, breaker: pricing}\n  - " + rule))
                .startsWith("retrofuse.yaml:4: ")
                .contains(error);
    }

    @Test
    void everyErrorIsReportedInTheOrderOfTheFile() {
        assertThat(Configs.errors("protect:\n  - methd: a.B#c\nmode: on\nbreakers:\n  b: {treshold: 1}")
                        .lines())
                .containsExactly(
                        "retrofuse.yaml:2: unknown key \"methd\"; did you mean \"method\"?",
                        "retrofuse.yaml:3: mode: expected enforce or observe or off, found \"on\"",
                        "retrofuse.yaml:5: unknown key \"treshold\"; did you mean \"threshold\"?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis://u:s3cret@h",
                "{url: 'http://u:s3cret@h', group: g}",
                "{url: 'redis://u:s3cret%@h', group: g}",
                "{'url:redis://u:s3cret@h'}"
            })
    void aMistakeInTheFleetNeverShowsItsPassword(String fleet) {
        assertThat(Configs.errors("protect: []\nfleet: " + fleet))
                .startsWith("retrofuse.yaml:2: ")
                .doesNotContain("s3cret");
    }

    @Test
    void aTabIsNamed() {
        assertThat(Configs.errors("protect:\n\t- method: a.B#c"))
                .isEqualTo("retrofuse.yaml:2: a tab; YAML indents with spaces only");
    }

    @Test
    void anInvisibleCharacterIsSpelledOut() {
        assertThat(Configs.errors("protect:\n  - method: a.B#c\u200B")).contains(":2: ", "\"c\\u200B\"");
    }

    @Test
    void aLegacyEncodingIsNamed() {
        assertThat(Configs.errors("retrofuse.yaml", "protect:\n  - name: café".getBytes(StandardCharsets.ISO_8859_1)))
                .isEqualTo("retrofuse.yaml:2: not valid UTF-8; save the file as UTF-8");
    }

    @Test
    void brokenJsonNamesItsLine() {
        assertThat(Configs.errors("a.json", "{\n\"protect\": [\n{\"method\" \"a.B#c\"}]}".getBytes(UTF_8)))
                .startsWith("a.json:3: not valid JSON");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n\n", "# only a comment", "---"})
    void anEmptyFileIsRefused(String content) {
        assertThat(Configs.errors(content)).contains("the file is empty");
    }

    @Test
    void aSecondDocumentIsNotDropped() {
        assertThat(Configs.errors("protect: []\n---\nprotect: []")).contains(":3: a second document");
    }

    @Test
    void anAliasBombIsRefused() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int level = 1; level < 45; level++) {
            bomb.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(level, level - 1));
        }

        assertThat(Configs.errors(bomb.toString())).contains("too large: with aliases expanded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.yaml", "a.json"})
    void deepNestingIsRefused(String file) {
        assertThat(Configs.errors(file, "[".repeat(100_000).getBytes(UTF_8)))
                .endsWith(":1: nested more than 50 levels deep");
    }

    @Test
    void aFileOverTheLimitIsRefusedUnread(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("big.yaml"), "#\n".repeat(2 << 20) + "#");

        assertThatThrownBy(() -> ConfigFile.read(file).parse())
                .hasMessageEndingWith("big.yaml: over the limit of 4 MB");
    }

    @Test
    void whatComesWithTextPastedFromAPageIsNamed() {
        assertThat(Configs.errors("```yaml\nprotect: []\n```")).contains(":1: ", "Markdown fence");
        assertThat(Configs.errors("breakers:\n  b:\n    threshold:\u00A05\n    max-keys: 1"))
                .contains(":3: a no-break space");
    }

    @Test
    void anEmptyBreakerNameIsOneError() {
        assertThat(Configs.errors("protect: [{method: a.B#c, breaker: }]").lines())
                .singleElement()
                .asString()
                .contains("needs a value");
    }
}
