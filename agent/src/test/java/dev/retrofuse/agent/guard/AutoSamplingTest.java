package dev.retrofuse.agent.guard;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Auto with calls so quick and so many that it times only some. */
class AutoSamplingTest extends AutoFixture {
    private static final Duration QUICK = Duration.ofNanos(100_000);

    @BeforeEach
    void learnQuickCalls() {
        protect(plan -> {});
        gap = QUICK.multipliedBy(5);
        traffic(2, () -> after(QUICK));
    }

    @Test
    void everyCallIsCountedAndTheUsualLatencyIsRight() {
        traffic(8, () -> after(QUICK));

        assertBreaker("CLOSED 20000 ok");
        assertThat(breaker.auto().usualRate).isBetween(1900.0, 2100.0);
        assertThat(breaker.auto().usualLatency).isBetween(QUICK.dividedBy(2), QUICK.multipliedBy(2));
    }

    @Test
    void fewCallsReadTheClock() {
        long before = rig.clockReadings;

        traffic(1, () -> after(QUICK));

        assertThat(rig.clockReadings - before).isLessThan(sent / 2);
    }

    @Test
    void aHangIsSeenAsSoonAsEver() {
        traffic(2.25, frozen);

        assertThat(breaker.state()).isEqualTo(OPEN);
        assertThat(hung.size()).isLessThan(THREADS);
    }

    @Test
    void failuresOpenIt() {
        traffic(0.75, dead);

        assertThat(breaker.state()).isEqualTo(OPEN);
    }

    @Test
    void afterAPauseInTheTrafficABurstIsNotTakenForASilence() {
        rig.advance(Duration.ofMillis(200));

        enqueue(5);

        assertThat(busy).isEqualTo(5);
        assertThat(breaker.auto().running).isEqualTo(5);
        rig.advance(SECOND);
        assertThat(breaker.state()).isEqualTo(CLOSED);
        assertThat(rig.pendingAlarms()).isZero();
    }
}
