package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** The order of a chain, and what the caller gets from it. */
@UnderAgent
class FallbackChainIT {
    final List<String> ran = new ArrayList<>();
    final Map<String, Throwable> failing = new HashMap<>();

    /** Each test has a subclass, which its rule names, and which only inherits the protected method. */
    class Service {
        String fetch(String id) throws IOException {
            return answer("primary", id);
        }

        private String replica(String id) throws IOException {
            return answer("replica", id);
        }

        private String archive(String id) throws IOException {
            return answer("archive", id);
        }

        private String answer(String who, String id) throws IOException {
            ran.add(who);
            Throwable failure = failing.get(who);
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure != null) {
                throw (IOException) failure;
            }
            return who + " " + id;
        }
    }

    class Healthy extends Service {}

    @Test
    @Given("protect: [{method: TEST.Healthy#fetch, fallbacks: [method: replica]}]")
    void noFallbackIsCalledWhenThePrimarySucceeds() throws IOException {
        assertThat(new Healthy().fetch("7")).isEqualTo("primary 7");

        assertThat(ran).containsExactly("primary");
        assertThat(summary("Healthy.fetch")).isEqualTo("CLOSED 1 ok");
        assertThat(summary("Healthy.fetch.fallback-1")).isEqualTo("CLOSED");
        assertThat(problems("Healthy.fetch")).isEmpty();
    }

    class Failing extends Service {}

    @Test
    @Given("protect: [{method: TEST.Failing#fetch, fallbacks: [method: replica, method: archive]}]")
    void theFirstFallbackThatWorksAnswers() throws IOException {
        failing.put("primary", new IOException("down"));

        assertThat(new Failing().fetch("7")).isEqualTo("replica 7");

        assertThat(ran).containsExactly("primary", "replica");
        assertThat(summary("Failing.fetch")).isEqualTo("CLOSED 1 failed");
        assertThat(Seen.attribute("type=Rule,name=Failing.fetch", "FallbackCalls"))
                .isEqualTo(1L);
        assertThatThrownBy(() -> new Service().fetch("7"))
                .as("another receiver")
                .hasMessage("down");
    }

    class Opening extends Service {}

    @Test
    @Given("protect: [{method: TEST.Opening#fetch, fallbacks: [method: replica, method: archive]}]")
    void anOpenPrimaryAndAnOpenFallbackAreSkipped() throws IOException {
        failing.put("primary", new IOException("down"));
        failing.put("replica", new IOException("down too"));

        for (int i = 0; i < 7; i++) {
            assertThat(new Opening().fetch("7")).isEqualTo("archive 7");
        }

        assertThat(ran).filteredOn("primary"::equals).hasSize(5);
        assertThat(ran).filteredOn("replica"::equals).hasSize(3);
        assertThat(summary("Opening.fetch")).isEqualTo("OPEN 5 failed 2 rejected");
        assertThat(summary("Opening.fetch.fallback-1")).isEqualTo("OPEN 3 failed 4 rejected");
    }

    class Doomed extends Service {}

    @Test
    @Given("protect: [{method: TEST.Doomed#fetch, fallbacks: [method: replica, method: archive]}]")
    void whenAllFailTheLastErrorArrivesWithTheEarlierOnesSuppressed() {
        List.of("primary", "replica", "archive").forEach(who -> failing.put(who, new IOException(who)));

        Throwable thrown = catchThrowable(() -> new Doomed().fetch("7"));

        assertThat(thrown).isSameAs(failing.get("archive"));
        assertThat(thrown.getSuppressed()).containsExactly(failing.get("primary"), failing.get("replica"));
    }

    class Shut extends Service {}

    @Test
    @Given("protect: [{method: TEST.Shut#fetch, fallbacks: [method: replica]}]")
    void theRejectionArrivesOnlyIfNothingRan() {
        breaker("Shut.fetch").forceOpen();
        failing.put("replica", new IOException("replica"));
        assertThatThrownBy(() -> new Shut().fetch("7")).isSameAs(failing.get("replica"));

        breaker("Shut.fetch.fallback-1").forceOpen();
        assertThatThrownBy(() -> new Shut().fetch("7")).isInstanceOfSatisfying(CircuitOpenException.class, open -> {
            assertThat(open.breakerName()).isEqualTo("Shut.fetch");
            assertThat(open.retryAfter()).isEqualTo(Duration.ofSeconds(30));
        });
        assertThat(ran).containsExactly("replica");
    }

    class Crashing extends Service {}

    @Test
    @Given("protect: [{method: TEST.Crashing#fetch, fallbacks: [method: replica, method: archive]}]")
    void anErrorInAFallbackEndsTheChain() {
        failing.put("primary", new IOException("down"));
        failing.put("replica", new OutOfMemoryError());

        assertThatThrownBy(() -> new Crashing().fetch("7")).isSameAs(failing.get("replica"));

        assertThat(ran).containsExactly("primary", "replica");
        assertThat(summary("Crashing.fetch.fallback-1")).isEqualTo("CLOSED 1 ignored");
    }

    class Drifted extends Service {
        String stale(long id) {
            return "stale " + id;
        }

        int wrongType(String id) {
            return id.length();
        }

        String undeclared(String id) throws TimeoutException {
            throw new TimeoutException(id);
        }
    }

    @Test
    @Given("""
            protect:
              - method: TEST.Drifted#fetch
                fallbacks: [method: stale, method: wrongType, method: undeclared, method: replcia, method: archive]
            """)
    void unfitFallbacksAreReportedAndEverythingElseWorks() throws IOException {
        assertThat(new Drifted().fetch("7")).isEqualTo("primary 7");

        assertThat(problems("Drifted.fetch"))
                .satisfiesExactly(
                        problem -> assertThat(problem)
                                .contains("fallback 1", "String fetch(String)", "String stale(long)"),
                        problem ->
                                assertThat(problem).contains("fallback 2", "returns int rather than java.lang.String"),
                        problem -> assertThat(problem)
                                .contains("fallback 3", "throws java.util.concurrent.TimeoutException"),
                        problem -> assertThat(problem).contains("fallback 4", "did you mean \"replica\"?"));
        failing.put("primary", new IOException("down"));
        assertThat(new Drifted().fetch("7")).isEqualTo("archive 7");
    }

    class LongOutage extends Service {
        @Override
        String fetch(String id) throws IOException {
            return super.fetch(id);
        }
    }

    @Test
    @Given("protect: [{method: TEST.LongOutage#fetch, fallbacks: [method: replica, method: archive]}]")
    void theChainStillHoldsWhenTheFirstFallbackFailsLateInAnOutage() throws IOException {
        Service service = new LongOutage();
        breaker("LongOutage.fetch").forceOpen();
        assertThat(List.of(service.fetch("1"), service.fetch("2"))).containsExactly("replica 1", "replica 2");

        failing.put("replica", new OutOfMemoryError());
        assertThatThrownBy(() -> service.fetch("3")).isSameAs(failing.get("replica"));
        failing.put("replica", new IOException("replica"));
        failing.put("archive", new IOException("archive"));
        assertThatThrownBy(() -> service.fetch("4"))
                .hasMessage("archive")
                .hasSuppressedException(failing.get("replica"));
        failing.remove("archive");
        for (int i = 0; i < 3; i++) {
            assertThat(service.fetch("5")).isEqualTo("archive 5");
        }

        assertThat(summary("LongOutage.fetch.fallback-1")).isEqualTo("OPEN 2 ok 3 failed 1 ignored 1 rejected");
        assertThat((String[]) Seen.attribute("type=Rule,name=LongOutage.fetch", "Fallbacks"))
                .containsExactly(
                        "1: replica (2 answered, 4 failed, 1 skipped)", "2: archive (3 answered, 1 failed, 0 skipped)");
    }
}
