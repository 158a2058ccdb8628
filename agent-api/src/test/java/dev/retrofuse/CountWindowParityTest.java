package dev.retrofuse;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.internal.Failure;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Settings carried over from Resilience4j must mean what they meant there. */
class CountWindowParityTest {
    @Property(seed = "11", tries = 1000)
    void opensOnTheSameCallAsResilience4j(
            @ForAll @IntRange(min = 1, max = 130) int window,
            @ForAll @IntRange(min = 1, max = 140) int minimumCalls,
            @ForAll @IntRange(min = 1, max = 100) int failureRate,
            @ForAll @IntRange(min = 1, max = 100) int chanceOfFailure,
            @ForAll Random random) {
        CircuitBreaker ours = CircuitBreaker.builder("ours")
                .failureRate(failureRate)
                .window(window)
                .minimumCalls(minimumCalls)
                .build();
        var theirs = io.github.resilience4j.circuitbreaker.CircuitBreaker.of(
                "theirs",
                CircuitBreakerConfig.custom()
                        .failureRateThreshold(failureRate)
                        .slidingWindowSize(window)
                        .minimumNumberOfCalls(minimumCalls)
                        .build());

        for (int call = 0; call < 400 && ours.state() == CircuitState.CLOSED; call++) {
            // Healthy at first, so that the window also gets to be full of successes.
            if (random.nextInt(100) < chanceOfFailure * call / 200 + chanceOfFailure % 2 * 20) {
                ours.admit().failed(Failure.of(null, "down"));
                theirs.onError(0, SECONDS, new IOException());
            } else {
                ours.admit().succeeded();
                theirs.onSuccess(0, SECONDS);
            }
            assertThat(ours.state().name())
                    .as("after call %d", call)
                    .isEqualTo(theirs.getState().name());
        }
    }
}
