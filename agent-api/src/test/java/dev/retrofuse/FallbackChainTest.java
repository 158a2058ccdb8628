package dev.retrofuse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class FallbackChainTest {
    private final CircuitBreaker http = CircuitBreaker.defaultPrimary("http");
    private final CircuitBreaker plugin = CircuitBreaker.defaultFallback("plugin");
    private final Map<String, Exception> failing = new HashMap<>();
    private final List<String> ran = new ArrayList<>();
    private final FallbackChain<String, String> chain = FallbackChain.<String, String>builder()
            .add(request -> answer("http", request), http)
            .add(request -> answer("plugin", request), plugin)
            .named("http-to-plugin")
            .build();

    private String answer(String who, String request) throws Exception {
        ran.add(who);
        if (failing.containsKey(who)) {
            throw failing.get(who);
        }
        return who + " " + request;
    }

    @Test
    void stopsAtTheFirstAnswer() {
        assertThat(chain.execute("page")).isEqualTo("http page");
        assertThat(ran).containsExactly("http");
        assertThat(chain.size()).isEqualTo(2);
        assertThat(chain.name()).isEqualTo("http-to-plugin");
    }

    @Test
    void skipsAnEntryOnceItsBreakerIsOpen() {
        failing.put("http", new IOException());

        for (int i = 0; i < 8; i++) {
            assertThat(chain.execute("page")).isEqualTo("plugin page");
        }

        assertThat(ran).filteredOn("http"::equals).hasSize(5);
    }

    @Test
    void throwsTheLastErrorItselfWithTheEarlierOnesSuppressed() {
        failing.put("http", new IOException("first"));
        failing.put("plugin", new TimeoutException("last"));

        assertThatThrownBy(() -> chain.execute("page"))
                .isSameAs(failing.get("plugin"))
                .hasSuppressedException(failing.get("http"));
    }

    @Test
    void anInterruptEndsTheChain() {
        failing.put("http", new InterruptedException());

        assertThatThrownBy(() -> chain.execute("page")).isSameAs(failing.get("http"));
        assertThat(ran).containsExactly("http");
    }

    @Test
    void isUnavailableWhenWhollyOpen() {
        http.forceOpen();
        plugin.forceOpen();

        assertThatThrownBy(() -> chain.execute("page"))
                .isInstanceOf(ChainUnavailableException.class)
                .hasMessageContaining("http-to-plugin");
        assertThat(ran).isEmpty();
    }

    @Test
    void isUnavailableWhenEmpty() {
        FallbackChain<String, String> empty =
                FallbackChain.<String, String>builder().build();

        assertThat(empty.isEmpty()).isTrue();
        assertThatThrownBy(() -> empty.execute("page")).isInstanceOf(ChainUnavailableException.class);
    }
}
