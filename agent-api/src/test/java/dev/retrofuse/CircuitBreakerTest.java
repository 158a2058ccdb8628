package dev.retrofuse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class CircuitBreakerTest {
    private final CircuitBreaker breaker =
            CircuitBreaker.builder("embed").threshold(2).build();

    private Throwable callThrowing(Throwable thrown) {
        return catchThrowable(() -> breaker.call(() -> {
            throw thrown;
        }));
    }

    @Test
    void throwsWhatTheBodyThrowsUntilItOpens() {
        IOException down = new IOException("down");
        assertThat(breaker.call(() -> "vector")).isEqualTo("vector");
        assertThat(callThrowing(down)).isSameAs(down);
        assertThat(callThrowing(down)).isSameAs(down);

        assertThat(callThrowing(down)).isInstanceOfSatisfying(CircuitOpenException.class, open -> {
            assertThat(open.breakerName()).isEqualTo("embed");
            assertThat(open.retryAfter()).isPositive().isLessThanOrEqualTo(Duration.ofSeconds(60));
        });
        assertThat(breaker).hasToString("embed OPEN (1 succeeded, 2 failed, 0 ignored, 1 rejected)");
        assertThat(breaker.snapshot().consecutiveFailures()).isEqualTo(2);
    }

    @Test
    void ignoresWhatSaysNothingOfTheDependency() {
        callThrowing(new StackOverflowError());
        callThrowing(new IOException(new InterruptedException()));
        callThrowing(new CancellationException());
        callThrowing(new IllegalStateException(new CircuitOpenException("inner", Duration.ZERO)));

        assertThat(breaker.snapshot()).hasToString("CLOSED (0 succeeded, 0 failed, 4 ignored, 0 rejected)");
    }

    @Test
    void aSocketTimeoutAndOurOwnTimeoutAreOrdinaryFailures() {
        callThrowing(new SocketTimeoutException());
        callThrowing(new CallTimeoutException("inner").initCause(new InterruptedException()));

        assertThat(breaker.snapshot().failedCalls()).isEqualTo(2);
    }

    @Test
    void survivesACauseChainThatLoops() {
        Exception first = new Exception();
        first.initCause(new Exception(first));

        assertThat(callThrowing(first)).isSameAs(first);
        assertThat(breaker.snapshot().failedCalls()).isEqualTo(1);
    }

    @Test
    void refusesSettingsOutOfRange() {
        assertThatThrownBy(() -> CircuitBreaker.builder("b").threshold(0).build())
                .hasMessageContaining("threshold");
        assertThatThrownBy(() -> CircuitBreaker.builder("b").failureRate(0.5).build())
                .hasMessageContaining("percentage");
        assertThatThrownBy(() ->
                        CircuitBreaker.builder("b").slowCall(Duration.ZERO).build())
                .hasMessageContaining("slowCall");
        assertThatThrownBy(() -> CircuitBreaker.builder("b")
                        .maxResetTimeout(Duration.ofSeconds(1))
                        .build())
                .hasMessageContaining("maxResetTimeout");
    }

    @Test
    void theRegistryIsEmptyWithoutAnAgent() {
        assertThat(BreakerRegistry.global().isAgentRunning()).isFalse();
        assertThat(BreakerRegistry.global().all()).isEmpty();
        assertThat(BreakerRegistry.global().find("embed")).isEmpty();
    }
}
