package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.LastGood;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.jvm.Log;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The app's exceptions, keys and results may throw from any method that the agent calls on them. */
class BrokenObjectsTest extends GuardFixture {
    static Stream<Throwable> faults() {
        return Stream.of(new IllegalStateException(), new StackOverflowError(), new NoClassDefFoundError());
    }

    @BeforeEach
    void oneSlot() {
        Log.setLevel(Log.Level.OFF);
        tuning.maxConcurrent = 1;
    }

    @AfterEach
    void theSlotIsFree() {
        assertThat(breaker.callsInFlight()).isZero();
    }

    @ParameterizedTest
    @MethodSource("faults")
    void anExceptionIsCountedOnceAndReachesTheCallerOnEitherPath(Throwable fault) {
        Broken thrown = new Broken(fault);
        Stream.<Consumer<Plan>>of(plan -> {}, plan -> plan.add(interrupting(SECOND)))
                .map(this::blocking)
                .forEach(method -> {
                    Object answer = method.call(() -> {
                        throw thrown;
                    });

                    assertThat(answer == thrown).isTrue();
                    assertThat(method.runs).isOne();
                });

        assertBreaker("CLOSED 2 failed");
    }

    @ParameterizedTest
    @MethodSource("faults")
    void anAsyncExceptionIsRetriedAndAnsweredByAFallback(Throwable fault) {
        Woven method = async(plan -> {
            plan.add(retry(2, Duration.ZERO));
            plan.fallback(counts(), Fallback.value(() -> "spare"));
        });
        CompletableFuture<Object> source = CompletableFuture.failedFuture(new Broken(fault));

        assertThat(method.start(source).now()).isEqualTo("spare");
        assertThat(method.runs).isEqualTo(2);
        assertBreaker("CLOSED 2 failed");
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aKeyOrAResultCostsOnlyTheCachesAndTheKeysBreaker(Throwable fault) {
        tuning.maxKeys = 10;
        Woven method = blocking(plan -> {
            plan.key = (self, arguments) -> arguments[0].toString();
            plan.add(new Idempotency(Woven.cacheKey(), cache(), null));
            plan.lastGood(counts(), new LastGood(Woven.cacheKey(), cache()));
            plan.fallback(counts(), Fallback.value(() -> "spare"));
        });
        Broken broken = new Broken(fault);

        assertThat(method.call(broken, () -> broken) == broken).isTrue();
        assertThat(method.call(broken, fails)).isEqualTo("spare");
        assertThat(method.runs).isEqualTo(2);
        assertBreaker("CLOSED 1 ok 1 failed");
    }

    private ResultCache cache() {
        return new ResultCache(rig.scheduler).boundedBy(SECOND, 10);
    }

    @SuppressWarnings("OverrideThrowableToString")
    private static final class Broken extends Exception {
        private static final long serialVersionUID = 1;

        private final Throwable fault;

        Broken(Throwable fault) {
            this.fault = fault;
        }

        @Override
        public String getMessage() {
            throw fault();
        }

        @Override
        public synchronized Throwable getCause() {
            throw fault();
        }

        @Override
        public String toString() {
            throw fault();
        }

        @Override
        public int hashCode() {
            throw fault();
        }

        @Override
        public boolean equals(Object other) {
            throw fault();
        }

        private RuntimeException fault() {
            if (fault instanceof Error error) {
                throw error;
            }
            return (RuntimeException) fault;
        }
    }
}
