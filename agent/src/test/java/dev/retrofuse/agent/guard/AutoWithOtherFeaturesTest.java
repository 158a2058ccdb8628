package dev.retrofuse.agent.guard;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.agent.guard.async.reactor.FluxAdapter;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class AutoWithOtherFeaturesTest extends AutoFixture {
    @Test
    void aRefusedCallGetsItsFallback() {
        protectAndLearn(plan -> {});
        traffic(5, dead);
        Woven inline = blocking(plan -> plan.fallback(counts(), Fallback.value(() -> "spare")));

        repeat(10, () -> assertThat(inline.call(fails)).isEqualTo("spare"));

        assertThat(inline.isInline()).isTrue();
        assertThat(inline.runs).isLessThanOrEqualTo(1);
    }

    @Test
    void observeModeOpensButNeitherRefusesNorDelays() {
        threads = 1000;
        protectAndLearn(plan -> plan.observing = true);

        traffic(5, frozen);

        assertThat(breaker.state()).isEqualTo(OPEN);
        assertThat(sent).isEqualTo(250);
        assertThat(breaker.read().rejected).isGreaterThan(100);
    }

    @Test
    void forcingOverrulesItUntilAReset() {
        protectAndLearn(plan -> {});

        breaker.forceClosed();
        traffic(5, dead);
        assertState(CLOSED, "forced closed, so auto decides nothing");
        assertThat(refused).isZero();

        breaker.forceOpen();
        traffic(5, healthy);
        assertThat(sent).isZero();

        breaker.reset();
        traffic(5, healthy);
        assertThat(refused).isZero();
    }

    @Test
    void theFleetOpensItAndItsOwnProbeClosesIt() {
        protectAndLearn(plan -> {});
        rig.advance(SECOND);

        breaker.openForFleet("2 members are open");
        assertState(OPEN, "refusing all but probes: 2 members are open");
        traffic(2, dead);
        assertThat(refused).isGreaterThan(60);

        traffic(3, healthy);
        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @Test
    void aReloadKeepsWhatItHasLearntAndAddsAHardCap() {
        protectAndLearn(plan -> {});
        rig.advance(SECOND);

        tuning = Rig.tuning(settings -> settings.auto = true);
        tuning.maxConcurrent = 1;
        protect(plan -> {});

        assertThat(breaker.auto().usualLatency).isEqualTo(USUAL);
        method.start(pending());
        assertThat(method.start(done()).now()).isInstanceOf(CallRejectedException.class);
    }

    @Test
    void aBreakerThatLeavesAutoWhileOpenProbesByItsNewSettings() {
        protectAndLearn(plan -> {});
        traffic(2, dead);

        tuning = tuning(settings -> {});
        protect(plan -> {});
        traffic(11, healthy);

        assertThat(breaker.state()).isEqualTo(CLOSED);
        assertThat(breaker.auto()).isNull();
    }

    @Test
    void eachKeyLearnsAndOpensForItself() {
        tuning.maxKeys = 10;
        protect(plan -> plan.key = Woven.BY_KEY);

        repeat(20, () -> {
            method.start("quick", after(USUAL));
            method.start("slow", after(SECOND));
            method.start("dead", failed());
            rig.advance(SECOND);
        });
        method.start("dead", failed());

        assertThat(rig.registry.breaker("b[quick]").auto().usualLatency).isEqualTo(USUAL);
        assertThat(rig.registry.breaker("b[slow]").auto().usualLatency).isEqualTo(SECOND);
        assertThat(method.start("dead", done()).now()).isInstanceOf(CircuitOpenException.class);
        assertThat(method.start("quick", done()).now()).isEqualTo("ok");
    }

    @Test
    void aStreamThatHasAnsweredMayRunForHours() {
        Woven streams = blocking(plan -> plan.adapter = new FluxAdapter());

        repeat(50, () -> ((Flux<?>) streams.call(() -> Flux.just("first").concatWith(Flux.never()))).subscribe());
        rig.advance(Duration.ofHours(2));

        assertThat(breaker.state()).isEqualTo(CLOSED);
        assertThat(breaker.auto().running).isZero();
    }
}
