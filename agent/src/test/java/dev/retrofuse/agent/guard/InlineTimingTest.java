package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.Observations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocking calls with a key and a slow-call limit, which get a deadline only if they last. */
class InlineTimingTest extends GuardFixture {
    private Woven keyed(Duration slowCall) {
        tuning = tuning(settings -> settings.slowCall = slowCall);
        tuning.maxKeys = 1;
        return blocking(plan -> plan.key = Woven.BY_KEY);
    }

    private BreakerView key(String key) {
        return rig.registry.breaker("b[" + key + "]");
    }

    private Callable<?> takes(Duration time) {
        return () -> {
            rig.advance(time);
            return summary(key("x"));
        };
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 249, 250, 251, 60_000})
    void aCallFailsAtExactlyItsLimitWheneverItStarts(int millis) {
        Duration limit = Duration.ofMillis(millis);
        Woven method = keyed(limit);
        for (int pause : new int[] {0, 100, 249, 250, 1000}) {
            method.call("x", works);
            long failed = key("x").read().failed;
            rig.advance(Duration.ofMillis(pause));

            Object seen = method.call("x", () -> {
                rig.advance(limit.minus(NANO));
                long justBefore = key("x").read().failed;
                rig.advance(NANO);
                return List.of(justBefore, key("x").read().failed);
            });

            assertThat(seen).isEqualTo(List.of(failed, failed + 1));
        }
        assertThat(summary(key("x"))).isEqualTo("CLOSED 5 ok 5 failed");
        assertThat(key("x").lastFailure().rule).isEqualTo("prices");
    }

    @Test
    void quickCallsShareOneAlarmAndLeaveNone() {
        Woven method = keyed(SECOND);

        repeat(100, () -> method.call("x", works));
        assertThat(rig.pendingAlarms()).isOne();

        method.call("x", takes(SECOND.minus(NANO)));
        assertThat(rig.pendingAlarms()).isZero();
        assertThat(summary(key("x"))).isEqualTo("CLOSED 101 ok");
    }

    @Test
    void everyCallIsMeasuredHoweverItEnds() {
        Woven method = keyed(SECOND);

        method.call("x", takes(Duration.ofMillis(8)));
        method.call("x", takes(Duration.ofMillis(512)));
        method.call("x", fails);

        Observations seen = key("x").observations();
        assertThat(seen.calls()).isEqualTo(3);
        assertThat(seen.peakConcurrency()).isOne();
        assertThat(seen.longestFailureStreak()).isOne();
        assertThat(seen.latency(0.5)).isBetween(Duration.ofMillis(8), Duration.ofMillis(9));
        assertThat(seen.latency(1)).isBetween(Duration.ofMillis(512), Duration.ofMillis(576));
    }

    @Test
    void withoutALimitNothingIsTimed() {
        Woven method = keyed(null);

        method.call("x", works);
        method.call("x", fails);

        assertThat(rig.pendingAlarms()).isZero();
        assertThat(key("x").observations()).isNull();
    }

    @Test
    void failuresOpenTheKeyAndAProbeClosesIt() {
        Woven method = keyed(SECOND);

        repeat(4, () -> method.call("x", fails));
        assertThat(summary(key("x"))).isEqualTo("OPEN 3 failed 1 rejected");

        rig.advance(RESET_TIMEOUT);
        repeat(2, () -> method.call("x", works));
        assertThat(summary(key("x"))).isEqualTo("CLOSED 2 ok 3 failed 1 rejected");
    }

    @Test
    void anInterruptedCallIsIgnored() {
        keyed(SECOND).call("x", () -> {
            Thread.currentThread().interrupt();
            return "ok";
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(summary(key("x"))).isEqualTo("CLOSED 1 ignored");
    }

    @Test
    void aKeyStaysWhileItsCallRunsAndMayGoAfterwards() {
        Woven method = keyed(SECOND);
        method.call("x", works);

        method.call(
                "x",
                () -> CompletableFuture.supplyAsync(() -> method.call("y", works))
                        .join());
        assertThat(key("y")).isNull();

        method.call("y", works);
        assertThat(key("x")).isNull();
        assertBreaker("CLOSED 3 ok");
    }

    @Test
    void aCallWhoseKeyIsDroppedCountsOnTheParent() {
        keyed(SECOND).call("x", () -> {
            tuning.maxKeys = 0;
            breaker.reconfigure(tuning);
            return "ok";
        });

        assertBreaker("CLOSED 1 ok");
    }

    @Test
    void aCallKeepsTheLimitThatItStartedWith() {
        keyed(SECOND).call("x", () -> {
            keyed(null);
            rig.advance(SECOND);
            return "ok";
        });

        assertThat(summary(key("x"))).isEqualTo("CLOSED 1 failed");
    }

    @Test
    void aCallThatRepeatsItsCallerNeedsNoAlarmAndCountsOnce() {
        Woven method = keyed(SECOND);
        tuning.maxKeys = 2;

        Object alarms = method.call("x", () -> method.call("x", rig::pendingAlarms));
        method.call("x", () -> method.call("y", works));

        assertThat(alarms).isEqualTo(1);
        assertThat(summary(key("x"))).isEqualTo("CLOSED 2 ok");
        assertThat(summary(key("y"))).isEqualTo("CLOSED 1 ok");
    }

    @Test
    void aNestedCallKeepsThePermitAndItsDeadlineWhileTheThreadGoesOn() {
        Woven outer = keyed(SECOND);
        Woven inner = async(plan -> plan.key = Woven.BY_KEY);

        outer.call("x", () -> inner.start("x", pending()));
        outer.call("x", works);
        assertThat(summary(key("x"))).isEqualTo("CLOSED 1 ok");

        rig.advance(SECOND);
        assertThat(summary(key("x"))).isEqualTo("CLOSED 1 ok 1 failed");
    }
}
