package dev.retrofuse.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.agent.cli.SettingsYaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncludeTest {
    @TempDir
    Path folder;

    @Test
    void laterFilesOverrideEarlierOnesAndTheirRulesComeFirst() throws Exception {
        write("base.yaml", """
                mode: observe
                breakers: {shared: {threshold: 1, reset-timeout: 1s}, kept: {threshold: 7}}
                protect: [{name: a, method: Base#a}, {name: b, method: Base#b}, {name: c, method: Base#c, retry: {}}]
                """);
        write("team.json", """
                {"breakers": {"shared": {"threshold": 2}}, "protect": [{"name": "b", "method": "Team#b"}], "mode": "off"}
                """);

        Config config = read("""
                include: [base.yaml, team.json]
                protect: [{name: c, method: Own#c}]
                """);

        assertThat(config.rules)
                .extracting(rule -> rule.methods.get(0).text)
                .containsExactly("Own#c", "Team#b", "Base#a");
        assertThat(config.rules).allMatch(rule -> rule.mode == Mode.OFF && rule.retry == null);
        assertThat(breaker(config, "shared").threshold).isEqualTo(2);
        assertThat(breaker(config, "shared").resetTimeout).isEqualTo(Duration.ofSeconds(60));
        assertThat(breaker(config, "kept").threshold).isEqualTo(7);
    }

    @Test
    void telemetryIsInheritedUnlessALaterFileHasItsOwnList() throws Exception {
        write("base.yaml", "{protect: [], telemetry: [OpenTelemetry, micrometer]}");

        assertThat(read("include: base.yaml").telemetry).containsExactly(Telemetry.values());
        assertThat(read("{include: base.yaml, telemetry: micrometer}").telemetry)
                .containsExactly(Telemetry.MICROMETER);
        assertThat(read("{include: base.yaml, telemetry: []}").telemetry).isEmpty();
    }

    @Test
    void aRuleWithOnlyANameChangesTheIncludedOne() throws Exception {
        write("base.yaml", "protect: [{method: a.Prices#fetch, timeout: 1s, retry: {attempts: 2}}]");

        RuleSpec rule = read("{include: base.yaml, protect: [{name: Prices.fetch, Timeout: 9s}]}")
                .rules
                .get(0);

        assertThat(rule.timeout).isEqualTo(Duration.ofSeconds(9));
        assertThat(rule.retry.attempts).isEqualTo(2);
        refusalOf("{include: base.yaml, protect: [{name: Prices.fetsh, timeout: 9s}]}")
                .hasMessageContaining("app.yaml:1: protect: no included rule is named \"Prices.fetsh\"; did you mean");
    }

    @Test
    void aChangedRuleKeepsItsPlaceAlsoUnderAll() throws Exception {
        write("base.yaml", """
                protect:
                  - {name: exempt, method: a.Stock#get, mode: off}
                  - {name: wide, method: a.*#get}
                  - {preset: all, mode: observe}
                """);

        Config config = read("""
                include: [base.yaml, "${NO_SUCH_VARIABLE:}"]
                protect: [{name: hikari, timeout: 5s}, {name: wide, timeout: 5s}]
                """);

        assertThat(config.rules)
                .extracting(rule -> rule.name)
                .startsWith("exempt", "wide", "hikari")
                .doesNotHaveDuplicates();
        assertThat(config.rules.get(2))
                .matches(rule -> rule.mode == Mode.OBSERVE && rule.optional && rule.timeout != null);
    }

    @Test
    void aRuleDoesNotReplaceAnotherWhoseNameItHasByChance() throws Exception {
        Path base = write("base.yaml", "protect: [method: billing.Api#fetch]");

        refusalOf("{include: base.yaml, protect: [method: shop.Api#fetch]}")
                .hasMessageContaining("the rule on line 1 of " + base + " is also named \"Api.fetch\"");
        assertThat(read("{include: base.yaml, protect: [method: billing.Api#fetch(int)]}").rules)
                .hasSize(1);
    }

    @Test
    void aWrongMethodInARuleThatReplacesAnotherIsTheOnlyError() throws Exception {
        write("base.yaml", "protect: [annotated-with: a.Remote]");

        refusalOf("{include: base.yaml, protect: [{annotated-with: a.Remote, method: a.B.c}]}")
                .message()
                .hasLineCount(1)
                .contains("expected Type#method");
    }

    @Test
    void allLeavesOutThePresetsThatAnyFileNames() throws Exception {
        write("base.yaml", "protect: [{preset: all, breaker: auto}, {preset: jedis, mode: off}]");

        Config config = read("{include: base.yaml, protect: [{preset: hikari}, {preset: all, mode: observe}]}");

        assertThat(config.rules).extracting(rule -> rule.name).containsExactlyInAnyOrderElementsOf(Presets.NAMES);
        assertThat(config.rules)
                .filteredOn(rule -> rule.mode != Mode.OBSERVE)
                .extracting(rule -> rule.name)
                .containsExactly("hikari", "jedis");
        assertThat(config.breakers).noneMatch(breaker -> breaker.auto);
    }

    @Test
    void httpFleetAndDefaultsAreMergedKeyByKey() throws Exception {
        write("base.yaml", """
                http: {host: 0.0.0.0, port: 1}
                fleet: {url: "redis://cache"}
                defaults: {threshold: 2, max-concurrent: 9}
                """);

        Config config = read("""
                include: base.yaml
                http: {port: 2}
                fleet: {group: shop}
                defaults: {auto: true}
                protect: [preset: feign]
                """);

        assertThat(config.http).extracting(http -> http.host, http -> http.port).containsExactly("0.0.0.0", 2);
        assertThat(config.fleet)
                .extracting(fleet -> fleet.server.host, fleet -> fleet.group)
                .containsExactly("cache", "shop");
        assertThat(breaker(config, "feign").effective)
                .containsEntry("auto", "true")
                .containsEntry("max-concurrent", "9");
    }

    @Test
    void eachPathIsRelativeToTheFileThatHasIt() throws Exception {
        write("platform/common/base.yaml", "{fallback-classpath: base.jar, protect: [preset: feign]}");
        write("platform/team.yaml", "{include: common/base.yaml, fallback-classpath: [lib]}");

        assertThat(read("include: platform/team.yaml").fallbackClasspath)
                .containsExactly(folder.resolve("platform/lib"), folder.resolve("platform/common/base.jar"));
    }

    @Test
    void aFileThatIsIncludedTwiceDoesNotUndoWhatWasBuiltOnIt() throws Exception {
        write("base.yaml", "{mode: off, protect: [preset: feign]}");
        write("a.yaml", "{include: base.yaml, mode: observe}");
        write("b.yaml", "{include: ./base.yaml}");

        assertThat(read("include: [a.yaml, b.yaml]").rules).singleElement().matches(rule -> rule.mode == Mode.OBSERVE);
    }

    @Test
    void errorsNameTheirOwnFileAndLine() throws Exception {
        Path base = write(
                "base.yaml", "defaults:\n  threshold: many\nprotect:\n- preset: feign\n- preset: grpc\n  timeot: 1s");

        refusalOf("include: base.yaml\n\nmode: never")
                .message()
                .hasLineCount(3)
                .contains(folder.resolve("app.yaml") + ":3: mode", base + ":2: threshold", base + ":6: unknown key");
    }

    @Test
    void aFileThatCannotBeHadIsReportedWhereItIsNamed() throws Exception {
        write("empty.yaml", "# nothing yet");
        Files.createDirectory(folder.resolve("folder"));

        refusalOf("\ninclude: gone.yaml").hasMessageContainingAll("app.yaml:2: include: ", "gone.yaml: no such file");
        refusalOf("include: folder").hasMessageContaining("folder: not a regular file");
        refusalOf("include: empty.yaml").hasMessageContaining("empty.yaml:1: the file is empty");
    }

    @Test
    void aCircleIsRefusedUnderAnyName() throws Exception {
        write("a.yaml", "\ninclude: link.yaml");
        Files.createSymbolicLink(folder.resolve("link.yaml"), Path.of("app.yaml"));

        refusalOf("include: a.yaml")
                .hasMessageContainingAll("a.yaml:2: include: the files go in a circle", "link.yaml");
        refusalOf("include: ./app.yaml").hasMessageContaining("circle");
    }

    @Test
    void theLimitsApplyToAllTheFilesTogether() throws Exception {
        write("a.yaml", "protect: []\n" + "# filler\n".repeat(300_000));
        Files.copy(folder.resolve("a.yaml"), folder.resolve("b.yaml"));
        String rules = IntStream.range(0, 5_001)
                .mapToObj(n -> "- method: A#m" + n + "\n")
                .collect(Collectors.joining("", "protect:\n", ""));
        write("rules.yaml", rules);
        String values = "protect: {method: A#b, fallbacks: {value: [&a [%s1], %s*a]}}\n"
                .formatted("1,".repeat(999), "*a,".repeat(299));
        write("values.yaml", values);

        refusalOf("include: [a.yaml, b.yaml]").hasMessageContaining("b.yaml: over the limit of 4 MB");
        refusalOf(rules + "include: rules.yaml").hasMessageContaining("over the limit of 10,000 rules");
        refusalOf(values + "include: values.yaml").hasMessageContaining("values.yaml:1: too large");
        refusalOf("include: [" + "a.yaml,".repeat(101) + "]").hasMessageContaining("over the limit of 100 includes");
    }

    @Test
    void aChangeToAnyFileShowsAlsoAfterAnError() throws Exception {
        ConfigFile file = ConfigFile.read(write("app.yaml", "include: base.yaml"));
        assertThatThrownBy(file::parse).isInstanceOf(ConfigException.class);
        assertThat(file.readAgain()).isEqualTo(file);

        write("base.yaml", "protect: []");

        assertThat(file.readAgain()).isNotEqualTo(file);
    }

    @Test
    void checkSaysWhereEachValueComesFrom() throws Exception {
        Path base = write("base.yaml", "defaults:\n  threshold: 2\nprotect:\n- name: a\n  method: [A#b]");
        Config config = read("include: base.yaml\nprotect:\n- name: a\n  timeout: 1s");

        assertThat(SettingsYaml.of(config).lines().map(String::trim))
                .contains(
                        "threshold: 2 # " + base + ":2",
                        "- A#b # " + base + ":5",
                        "timeout: 1s # " + folder.resolve("app.yaml") + ":4",
                        "reset-timeout: 30s # default");
    }

    private static BreakerSpec breaker(Config config, String name) {
        return config.breakers.stream()
                .filter(breaker -> breaker.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Config read(String text) throws Exception {
        return ConfigFile.read(write("app.yaml", text)).parse();
    }

    private AbstractThrowableAssert<?, ? extends Throwable> refusalOf(String text) {
        return assertThatThrownBy(() -> read(text)).isInstanceOf(ConfigException.class);
    }
}
