package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.status.Reports;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A breaker that is not closed only because no call comes to try it. */
class IdleBreakersTest extends GuardFixture {
    private final Reports reports = new Reports(rig.registry);
    private Woven method;

    @ParameterizedTest(name = "on auto: {0}")
    @ValueSource(booleans = {false, true})
    void aFallbackIsIdleOnceItsPrimaryHasRecovered(boolean auto) {
        protect(auto ? Rig.tuning(settings -> settings.auto = true) : tuning(settings -> {}), 0);
        failBoth(null);
        assertThat(rig.registry.breaker("backup").read().state).isNotEqualTo(CircuitState.CLOSED);
        assertThat(isIdle("backup")).isFalse();

        recover(null);
        assertThat(isIdle("backup")).isTrue();
        assertThat(isIdle("b")).isFalse();

        failBoth(null);
        assertThat(isIdle("backup")).isFalse();
    }

    @Test
    void aKeysFallbackFollowsThePrimaryOfThatKey() {
        protect(tuning(settings -> {}), 10);
        failBoth("eu");
        failBoth("us");

        recover("eu");
        reports.endIntervals(2);

        assertThat(isIdle("backup[eu]")).isTrue();
        assertThat(isIdle("backup[us]")).isFalse();
    }

    @Test
    void aFallbackThatAClosedPrimaryStillNeedsIsNotIdleUntilAnIntervalPassesWithoutACall() {
        protect(tuning(settings -> {}), 0);
        repeat(4, () -> {
            method.call(fails);
            method.call(works);
        });
        assertThat(breaker.state()).isEqualTo(CircuitState.CLOSED);

        reports.endIntervals(1);
        assertThat(isIdle("backup")).isFalse();
        reports.endIntervals(1);
        assertThat(isIdle("backup")).isTrue();
    }

    @Test
    void anyOtherIsIdleAfterFifteenMinutesWithoutACallUnlessItIsForced() {
        protect(tuning(settings -> {}), 0);
        failBoth(null);

        reports.endIntervals(90);
        assertThat(isIdle("b")).isFalse();
        reports.endIntervals(1);
        assertThat(isIdle("b")).isTrue();

        breaker.forceOpen();
        assertThat(isIdle("b")).isFalse();
    }

    private void protect(BreakerConfig ofBackup, int maxKeys) {
        tuning.maxKeys = maxKeys;
        ofBackup.maxKeys = maxKeys;
        ofBackup.primaries = Set.of("b");
        Breaker backup = new Breaker("backup", ofBackup, rig.scheduler, rig.registry);
        rig.registry.add(breaker);
        rig.registry.add(backup);
        method = blocking(plan -> {
            plan.key = maxKeys > 0 ? Woven.BY_KEY : null;
            plan.fallback(counts(), backup, request -> (self, arguments) -> fails.call());
        });
    }

    private void failBoth(String key) {
        repeat(100, () -> {
            method.call(key, fails);
            rig.advance(Duration.ofMillis(20));
        });
    }

    private void recover(String key) {
        rig.advance(RESET_TIMEOUT);
        assertThat(method.call(key, works)).isEqualTo("ok");
    }

    private boolean isIdle(String name) {
        return reports.breaker(name).get("idle").asBoolean();
    }
}
