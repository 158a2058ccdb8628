package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.syntax.Node;
import dev.retrofuse.agent.config.syntax.TreeReader;
import dev.retrofuse.agent.config.syntax.Variables;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigReadingTest {
    private static final String CLEAN = """
            breakers:
              größe:
                threshold: 3
                reset-timeout: 30s
            protect:
              - name: 価格
                method: com.acme.PriceClient#fetch(String, int)
                breaker: größe
                record-exceptions: java.io.IOException
                fallbacks:
                  - value: {label: café}
            """;

    static Stream<Arguments> savedOtherwise() {
        return Stream.of(
                arguments("byte-order mark", ("\uFEFF" + CLEAN).getBytes(UTF_8)),
                arguments("UTF-16, as PowerShell writes", ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)),
                arguments("CRLF", CLEAN.replace("\n", "\r\n").getBytes(UTF_8)),
                arguments("CR", CLEAN.replace("\n", "\r").getBytes(UTF_8)),
                arguments("no last newline", CLEAN.strip().getBytes(UTF_8)),
                arguments("trailing spaces", CLEAN.replace("\n", "  \n\n").getBytes(UTF_8)),
                arguments("document markers", ("---\n" + CLEAN + "---\n").getBytes(UTF_8)),
                arguments(
                        "camelCase",
                        CLEAN.replace("reset-t", "resetT")
                                .replace("record-e", "recordE")
                                .getBytes(UTF_8)),
                arguments(
                        "snake_case",
                        CLEAN.replace("reset-t", "reset_t")
                                .replace("record-e", "record_e")
                                .getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void savedOtherwise(String how, byte[] content) throws ConfigException {
        Config config = Configs.read("retrofuse.yaml", content);

        assertThat(config.describe().plain())
                .isEqualTo(Configs.read(CLEAN).describe().plain());
        assertThat(config.rules.get(0).name).isEqualTo("価格");
        assertThat(config.rules.get(0).fallbacks.get(0).value.toJson()).isEqualTo("{\"label\":\"café\"}");
    }

    @Test
    void jsonReadsLikeYaml() throws ConfigException {
        String json = """
                \uFEFF{
                \t"breakers": {"größe": {"threshold": 3, "resetTimeout": "30s"}}, // a comment
                \t"protect": [{"name": "価格", "method": "com.acme.PriceClient#fetch(String, int)", "breaker": "größe",
                \t\t"record-exceptions": "java.io.IOException", "fallbacks": [{"value": {"label": "caf\\u00e9"}},]}]
                }""";

        assertThat(Configs.read("retrofuse.JSON", json.getBytes(UTF_8))
                        .describe()
                        .plain())
                .isEqualTo(Configs.read(CLEAN).describe().plain());
    }

    @Test
    void rulesAndFallbacksGetTheirDefaultBreakers() throws ConfigException {
        Config config = Configs.read("""
                breakers: {declared: }
                protect:
                  - method: com.acme.Outer$Inner#fetch
                    fallbacks: [value: 0, method: replica]
                """);

        assertThat(config.breakers)
                .extracting(breaker -> breaker.name + " " + breaker.threshold + " " + breaker.resetTimeout)
                .containsExactly("declared 5 PT1M", "Inner.fetch 5 PT30S", "Inner.fetch.fallback-2 3 PT1M");
    }

    @ParameterizedTest
    @CsvSource({
        "500ms,PT0.5S",
        "30s,PT30S",
        "30 S,PT30S",
        "1.5m,PT1M30S",
        "2 hours,PT2H",
        "1d,PT24H",
        "PT30S,PT30S",
        "0,PT0S"
    })
    void durations(String written, Duration meant) {
        assertThat(Scalars.duration(written)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({"50,50", "50%,50", "50 %,50", "12.5,12.5", "0.5%,0.5"})
    void percentages(String written, double meant) {
        assertThat(Scalars.percent(Node.scalar(new Location("retrofuse.yaml", 1), written, false)))
                .isEqualTo(meant);
    }

    @Test
    void scalarsStayTextUntilTheyAreRead() throws ConfigException {
        RuleSpec rule = Configs.read("""
                protect:
                  - name: NO
                    method: a.B#c
                    mode: Off
                    fallbacks:
                      - value: {zip: 01234, country: NO, on: off, price: 1.50, count: 7, sure: true, text: "7", none: null}
                """).rules.get(0);

        assertThat(rule.name).isEqualTo("NO");
        assertThat(rule.mode).isEqualTo(Mode.OFF);
        assertThat(rule.fallbacks.get(0).value.toJson()).isEqualTo("""
                {"zip":"01234","country":"NO","on":"off","price":1.50,"count":7,"sure":true,"text":"7","none":null}""");
    }

    @Test
    void anchorsMergeKeysAndVariablesWork() throws ConfigException {
        Config config = Configs.read("""
                breakers:
                  base: &base
                    threshold: ${LIMIT}
                    reset-timeout: ${WAIT:10s}
                  patient:
                    <<: *base
                    resetTimeout: 5m
                protect:
                  - method: ${app.type}#fetch
                    name: costs $${NOT_A_VARIABLE}
                """);

        assertThat(config.breakers)
                .extracting(breaker -> breaker.name + " " + breaker.threshold + " " + breaker.resetTimeout)
                .containsExactly("base 9 PT10S", "patient 9 PT5M", "costs ${NOT_A_VARIABLE} 5 PT30S");
        assertThat(config.rules.get(0).methods.get(0).type.text).isEqualTo("com.acme.Prices");
    }

    @Test
    void aParameterListMayBePastedFromSource() {
        MethodPattern pattern =
                MethodPattern.parse("a.B#c(final Map<String, List<Long>> ids, Map.Entry e, int[] n, String... rest)");

        assertThat(pattern.matchesParameters(
                        List.of("java.util.Map", "java.util.Map$Entry", "int[]", "java.lang.String[]")))
                .isTrue();
        assertThat(pattern.matchesParameters(
                        List.of("a.HashMap", "java.util.Map$Entry", "int[]", "java.lang.String[]")))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "com.acme.*Client,com.acme.PriceClient,true",
        "com.acme.*Client,com.acme.Clients,false",
        "a*a,a,false",
        "*get*By*,forgetAllById,true",
        "a.Outer.Inner,a.Outer$Inner,true",
        "a*b*b,ab,false"
    })
    void wildcards(String pattern, String name, boolean matches) {
        assertThat(MethodPattern.parse(pattern + "#run").type.matches(name)).isEqualTo(matches);
    }

    @Test
    void conditionsMatchValuesRangesPrefixesAndEnumNames() throws ConfigException {
        Condition condition =
                Configs.read("""
                protect: [{method: a.B#c, record-results: {result.code: [429, 500..599, "08*", 01234, SECONDS]}}]
                """).rules.get(0).recordResults.get(0).get(0);

        assertThat(List.of(429, 500L, 599, "503", "08001", "01234", SECONDS)).allMatch(condition::matches);
        assertThat(List.of(428, 600, "8001", "1234", MILLISECONDS)).noneMatch(condition::matches);
        assertThat(condition.matches(null)).isFalse();
    }

    @Test
    void aPrefixMayHaveGaps() throws ConfigException {
        Condition condition =
                Configs.read("""
                protect: [{method: a.B#c, record-results: {result.text: "after * ms, no connection*"}}]
                """).rules.get(0).recordResults.get(0).get(0);

        assertThat(condition.matches("after 20 ms, no connection to db")).isTrue();
        assertThat(List.of("after 20 ms, no server", "and after 20 ms, no connection"))
                .noneMatch(condition::matches);
    }

    @Test
    void aHedgeHasABudgetUnlessOneIsWritten() throws ConfigException {
        var rules = Configs.read("""
                protect:
                  - {method: a.B#c, hedge: {delay: 100ms}}
                  - {method: a.B#d, hedge: {delay: 2s, budget: 25%}}
                  - {method: a.B#e}
                """).rules;

        assertThat(rules.get(0).hedge.delay).hasMillis(100);
        assertThat(rules.get(0).hedge.budget).isEqualTo(10);
        assertThat(rules.get(1).hedge.budget).isEqualTo(25);
        assertThat(rules.get(2).hedge).isNull();
    }

    @Test
    void tenThousandRulesAreWithinTheLimits() throws ConfigException {
        String rules = IntStream.range(0, 10_000)
                .mapToObj(i ->
                        "  - {method: a.B#m" + i + ", timeout: 1s, retry: {attempts: 2}, fallbacks: [method: f]}\n")
                .collect(Collectors.joining());

        assertThat(Configs.read("protect:\n" + rules).rules).hasSize(10_000);
        assertThat(Configs.errors("protect:\n" + rules + "  - method: a.B#last"))
                .isEqualTo("retrofuse.yaml:10002: protect: over the limit of 10,000 rules");
    }

    @ParameterizedTest
    @ValueSource(strings = {"team.yaml", "team.json"})
    void aNodeKnowsItsFileAndLine(String file) {
        byte[] content = "{\n\"outer\": {\n\"inner\": 1}}".getBytes(UTF_8);

        Node root = new TreeReader(Variables.ofThisJvm(), new Errors(file)).read(file, content);

        assertThat(root.entries().get(0).value.entries().get(0).value.location).hasToString(file + ":3");
    }
}
