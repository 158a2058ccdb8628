package dev.retrofuse.hosts;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;

/** Which methods a rule's {@code method} names, and what its status says. */
@UnderAgent
@SuppressWarnings({"UnusedVariable", "UnusedMethod"}) // The rules care about signatures, not bodies.
class NamingIT {
    @SuppressWarnings("DoNotCallSuggester")
    static String down() {
        throw new IllegalStateException("down");
    }

    static Object status(String rule) {
        return Seen.attribute("type=Rule,name=" + rule, "Status");
    }

    static List<String> methods(String rule) {
        return Stream.of((String[]) Seen.attribute("type=Rule,name=" + rule, "Methods"))
                .map(method -> method.substring(method.lastIndexOf('$') + 1))
                .toList();
    }

    static class Overloaded {
        String get() {
            return down();
        }

        String get(String key, int times) {
            return down();
        }

        String put(String key) {
            return down();
        }

        String put(String key, int times) {
            return down();
        }

        String put(Map.Entry<String, String> entry, long[] stamps, String... tags) {
            return down();
        }
    }

    @Test
    @Given("""
            protect:
              - {method: TEST.Overloaded#get, fallbacks: [value: any]}
              - name: chosen
                method:
                  - TEST$Overloaded#put(java.lang.String, int)
                  - TEST.Overloaded#put(Map.Entry, long[], String...)
                fallbacks: [value: chosen]
            """)
    void aNameTakesAllOverloadsAndASignatureTakesOne() {
        Overloaded service = new Overloaded();

        assertThat(List.of(service.get(), service.get("k", 1))).containsOnly("any");
        assertThat(List.of(service.put("k", 1), service.put(null, null, "tag"))).containsOnly("chosen");
        assertThatThrownBy(() -> service.put("k")).hasMessage("down");
        assertThat(summary("chosen")).isEqualTo("CLOSED 2 failed");
    }

    static class Wide extends ArrayList<String> {
        public String one() {
            return down();
        }

        public static String two() {
            return down();
        }

        protected String hidden() {
            return down();
        }

        @Override
        public String toString() {
            return "wide";
        }
    }

    @Test
    @Given("protect: [{name: wide, method: 'TEST.Wide#*', fallbacks: [value: spare]}]")
    void aWildcardTakesPublicMethodsButNoneOfObjectsOrTheJdks() {
        assertThat(new Wide().one()).isEqualTo("spare");

        assertThat(methods("wide")).containsExactly("Wide#one()", "Wide#two()");
    }

    static class TaxClient {
        public String fetchRate() {
            return down();
        }

        public String store() {
            return down();
        }
    }

    static class StockClient {
        public String fetchLevel() {
            return down();
        }
    }

    static class StockServer {
        public String fetchLevel() {
            return down();
        }
    }

    @Test
    @Given("protect: [{name: clients, method: 'TEST.*Client#fetch*', fallbacks: [value: spare]}]")
    void wildcardsWorkInTheTypeAndTheName() {
        assertThat(List.of(new TaxClient().fetchRate(), new StockClient().fetchLevel()))
                .containsOnly("spare");

        assertThatThrownBy(() -> new TaxClient().store()).hasMessage("down");
        assertThatThrownBy(() -> new StockServer().fetchLevel()).hasMessage("down");
    }

    static class Secret implements Principal {
        @Override
        public String getName() {
            return down();
        }
    }

    @Test
    @Given("protect: [{name: names, method: 'java*.security.Principal#getName', fallbacks: [value: spare]}]")
    void aWildcardInTheFirstWordStillReachesTheJdksTypes() {
        assertThat(new X500Principal("CN=a").getName()).isEqualTo("CN=a");

        assertThat(methods("names")).anyMatch(method -> method.endsWith("X500Principal#getName()"));
        assertThat(new Secret().getName()).isEqualTo("spare");
    }

    static final class Modifiers {
        private String secret() {
            return down();
        }

        static String shared() {
            return down();
        }

        final String fixed() {
            return down();
        }

        String all() {
            return secret() + shared() + fixed();
        }
    }

    @Test
    @Given("""
            protect:
              - name: modifiers
                method: [TEST.Modifiers#secret, TEST.Modifiers#shared, TEST.Modifiers#fixed]
                fallbacks: [value: x]
            """)
    void privateStaticFinalAndSelfInvokedMethodsAreCovered() {
        assertThat(new Modifiers().all()).isEqualTo("xxx");
    }

    static class General {
        public String fetch() {
            return down();
        }

        public String exempt() {
            return down();
        }

        public String other() {
            return down();
        }
    }

    static class Special extends General {}

    @Test
    @Given("""
            protect:
              - {method: TEST.Special#fetch, fallbacks: [value: special]}
              - {method: TEST.General#exempt, mode: "off"}
              - {name: rest, method: 'TEST.General#*', fallbacks: [value: rest]}
              - {method: TEST.General#other, fallbacks: [value: late]}
            """)
    void theFirstRuleThatMatchesHasTheMethod() {
        assertThat(new General().fetch()).isEqualTo("rest");
        assertThat(new Special().fetch()).isEqualTo("special");
        assertThat(new General().fetch()).isEqualTo("rest");
        assertThat(new General().other()).isEqualTo("rest");
        assertThatThrownBy(() -> new General().exempt()).hasMessage("down");
        assertThat(problems("General.other")).singleElement().asString().contains("General#other()", "rule rest");
    }

    @Test
    @Given("protect: [{method: org.h2.util.StringUtils#convertHexToBytes, fallbacks: [value: [7]]}]")
    void aRuleWaitsUntilItsClassLoadsFromAThirdPartyJar() {
        assertThat(status("StringUtils.convertHexToBytes")).isEqualTo("WAITING");

        assertThat(org.h2.util.StringUtils.convertHexToBytes("odd")).containsExactly(7);

        assertThat(status("StringUtils.convertHexToBytes")).isEqualTo("ACTIVE");
    }

    static class Mistaken {
        String fetch(String key) {
            return down();
        }

        native String fromC();
    }

    @Test
    @Given("""
            protect:
              - {method: TEST.Mistaken#fetsh}
              - {name: signature, method: TEST.Mistaken#fetch(int)}
              - {method: TEST.Mistaken#fromC}
              - {method: java.lang.ThreadLocal#get}
              - {method: TEST.Mistaken#fetch, fallbacks: [value: spare]}
            """)
    void rulesThatCannotWorkFailInWordsAndLeaveTheOthersWorking() {
        assertThat(new Mistaken().fetch("k")).isEqualTo("spare");

        Map.of(
                        "Mistaken.fetsh", "did you mean \"fetch\"?",
                        "signature", "found fetch(String)",
                        "Mistaken.fromC", "it is native",
                        "ThreadLocal.get", "the agent itself runs on it")
                .forEach((rule, words) -> {
                    assertThat(status(rule)).as(rule).isEqualTo("FAILED");
                    assertThat(problems(rule)).anyMatch(problem -> problem.contains(words));
                });
    }

    interface Lookup {
        String look();
    }

    static class MakesLambda {
        static Lookup make() {
            return () -> down();
        }
    }

    @Test
    @Given("protect: [{method: TEST.Lookup#look, fallbacks: [value: spare]}]")
    void aLambdaRunsUnprotectedAndIsReported() {
        assertThatThrownBy(() -> MakesLambda.make().look()).hasMessage("down");

        assertThat(problems("Lookup.look")).singleElement().asString().contains("MakesLambda", "lambda");
    }
}
