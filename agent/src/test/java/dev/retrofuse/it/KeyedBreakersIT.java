package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitBreaker;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

@UnderAgent("-Xmx64m")
class KeyedBreakersIT {
    static List<String> breakersOf(String parent) {
        return BreakerRegistry.global().all().stream()
                .map(CircuitBreaker::name)
                .filter(name -> name.startsWith(parent + "["))
                .toList();
    }

    String get(URI uri) throws IOException {
        if ("sick".equals(uri.getHost())) {
            throw new IOException("down");
        }
        return "page";
    }

    @Test
    @Given("""
            breakers: {hosts: {threshold: 2}}
            protect: [{method: TEST#get, breaker: hosts, key: 'args[0].host', fallbacks: [method: mirror]}]
            """)
    void eachKeyHasItsOwnBreakerAndSoDoItsFallbacks() throws IOException {
        for (int i = 0; i < 3; i++) {
            assertThat(get(URI.create("http://sick/"))).isEqualTo("mirror");
            assertThat(get(URI.create("http://well/"))).isEqualTo("page");
        }
        get(URI.create("no-host"));

        assertThat(summary("hosts[sick]")).isEqualTo("OPEN 2 failed 1 rejected");
        assertThat(summary("hosts[well]")).isEqualTo("CLOSED 3 ok");
        assertThat(summary("hosts")).isEqualTo("CLOSED 1 ok");
        assertThat(summary("KeyedBreakersIT.get.fallback-1[sick]")).isEqualTo("CLOSED 3 ok");
    }

    String tuned(String key, Callable<String> work) throws Exception {
        return work.call();
    }

    @Test
    @Given("""
            protect:
              - name: tuned
                method: TEST#tuned
                key: args[0]
                breaker:
                  threshold: 2
                  keys:
                    "*.partner.example": {threshold: 1, slow-call: 10ms}
                    narrow: {max-concurrent: 1, max-wait: 1ms}
                    learning: {auto: true}
                fallbacks: [value: refused]
            """)
    void aKeyThatMatchesAPatternHasItsSettings() throws Exception {
        Callable<String> fails = () -> {
            throw new IOException("down");
        };
        for (int i = 0; i < 3; i++) {
            tuned("other", fails);
            tuned("learning", fails);
        }
        String slow = "eu.partner.example:443";
        tuned(slow, () -> await().until(() -> summary("tuned[" + slow + "]"), "OPEN 1 failed"::equals));
        String second = tuned("narrow", () -> {
            FutureTask<String> other = new FutureTask<>(() -> tuned("narrow", () -> "ran"));
            new Thread(other).start();
            return other.get();
        });

        assertThat(summary("tuned[other]")).isEqualTo("OPEN 2 failed 1 rejected");
        assertThat(summary("tuned[learning]")).isEqualTo("CLOSED 3 failed");
        assertThat(summary("tuned[" + slow + "]")).isEqualTo("OPEN 1 failed");
        assertThat(second).isEqualTo("refused");
    }

    String mirror() {
        return "mirror";
    }

    String forced(String key) {
        return "ran";
    }

    @Test
    @Given("protect: [{name: forced, method: TEST#forced, key: 'args[0]', fallbacks: [value: refused]}]")
    void forcingTheParentCoversPresentAndFutureKeys() {
        forced("old");

        breaker("forced").forceOpen();
        assertThat(List.of(forced("old"), forced("new"))).containsOnly("refused");

        breaker("forced").reset();
        assertThat(List.of(forced("old"), forced("new"))).containsOnly("ran");
    }

    Object full(String key, Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {full: {threshold: 1, max-keys: 2}}
            protect: [{method: TEST#full, breaker: full, key: 'args[0]'}]
            """)
    void idleClosedKeysGoFirstAndWhenNoneCanGoTheParentServes() throws Exception {
        assertThatThrownBy(() -> full("open", BreakerIT::down)).hasMessage("down");
        full("idle", () -> "done");

        full("busy", () -> {
            assertThat(breakersOf("full")).containsExactly("full[busy]", "full[open]");
            return full("extra", () -> "done");
        });

        assertThat(breakersOf("full")).containsExactly("full[busy]", "full[open]");
        assertThat(summary("full")).as("the extra call, and the dropped key's").isEqualTo("CLOSED 2 ok");
    }

    void many(int key) {}

    @Test
    @Given("""
            breakers: {many: {max-keys: 100}}
            protect: [{method: TEST#many, breaker: many, key: 'args[0]'}]
            """)
    void aMillionKeysStayWithinMaxKeysInTheHeapAndInJmx() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName keys = new ObjectName("dev.retrofuse:type=CircuitBreaker,name=many[*");

        for (int key = 0; key < 1_000_000; key++) {
            many(key);
            if (key % 10_000 == 0) {
                assertThat(server.queryNames(keys, null)).hasSizeLessThanOrEqualTo(100);
            }
        }

        assertThat(breakersOf("many")).hasSize(100);
        assertThat(breaker("many").snapshot().successfulCalls()).isEqualTo(999_900);
        await().until(() -> server.isRegistered(new ObjectName("dev.retrofuse:type=CircuitBreaker,name=many[999999]")));
    }

    void pair(String first, String second) {}

    @Test
    @Given("protect: [{name: pair, method: TEST#pair, key: ['args[0]', 'args[1]']}]")
    void thePartsOfAKeyCannotRunTogether() {
        pair("a,b", "c");
        pair("a", "b,c");

        assertThat(breakersOf("pair")).containsExactly("pair[a,b\\,c]", "pair[a\\,b,c]");
    }

    void nameless(Object key) {}

    @Test
    @Given("protect: [{name: nameless, method: TEST#nameless, key: 'args[0]'}]")
    void aKeyWithoutToStringIsReported() {
        nameless(new Object());

        assertThat(Seen.problems("nameless")).singleElement().asString().contains("has no toString");
    }
}
