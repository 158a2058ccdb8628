package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM that has run out of threads cannot set an alarm. Calls go on without one, and are watched again later. */
class NoTimerTest extends GuardFixture {
    private final Callable<?> hangs = () -> {
        rig.advance(SECOND);
        return "late";
    };

    private Woven withSlowCall(int millis) {
        tuning = tuning(settings -> settings.slowCall = Duration.ofMillis(millis));
        return blocking(plan -> {});
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 500})
    void callsWithASlowCallLimitAreAnsweredAndCounted(int millis) {
        Woven method = withSlowCall(millis);
        rig.outOfThreads = true;

        assertThat(method.call(fails)).isSameAs(down);
        assertThat(method.call(hangs)).isEqualTo("late");
        assertBreaker("CLOSED 1 ok 1 failed");

        rig.outOfThreads = false;
        method.call(hangs);
        assertBreaker("CLOSED 1 ok 2 failed");
        assertThat(breaker.callsInFlight()).isZero();
    }

    @Test
    void aCallThatTheScannerCannotWatchEndsAsUsual() {
        Woven method = withSlowCall(500);

        Object answer = method.call(() -> {
            rig.outOfThreads = true;
            return hangs.call();
        });
        rig.outOfThreads = false;
        method.call(hangs);

        assertThat(answer).isEqualTo("late");
        assertBreaker("CLOSED 1 ok 1 failed");
        assertThat(breaker.callsInFlight()).isZero();
    }

    @Test
    void aTimeoutThatCouldNotBeSetInterruptsNobodyLater() {
        Woven method = blocking(plan -> plan.add(interrupting(SECOND)));
        rig.outOfThreads = true;
        assertThat(method.call(works)).isEqualTo("ok");

        rig.outOfThreads = false;
        method.call(works);
        rig.advance(SECOND);

        assertThat(Thread.interrupted()).isFalse();
        assertBreaker("CLOSED 2 ok");
    }
}
