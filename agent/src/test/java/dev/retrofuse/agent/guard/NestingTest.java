package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.fallback.Fallback;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One call counts once. Each body runs twice, since a rule's first call takes another path than its later ones. */
class NestingTest extends GuardFixture {
    private final Breaker other = new Breaker("other", tuning, rig.scheduler, rig.registry);

    static Stream<Consumer<Plan>> rules() {
        return Stream.of(
                plan -> {},
                plan -> plan.classifier = new OutcomeClassifier(null, null, (self, arguments, result) -> null),
                plan -> plan.add(retry(2, Duration.ZERO)));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void recursionCountsOnceAndIsNeverRejected(Consumer<Plan> rule) {
        Woven method = blocking(rule);

        repeat(2, () -> {
            breaker.reset();
            Object answer = method.call(() -> {
                breaker.forceOpen();
                return method.call(works);
            });
            assertThat(answer).isEqualTo("ok");
        });

        assertBreaker("OPEN 2 ok");
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anotherBreakerInBetweenCountsForItself(Consumer<Plan> rule) {
        Woven outer = blocking(rule);
        Woven between = new Woven(rig, other, rule);
        Woven inner = blocking(plan -> {});

        repeat(2, () -> outer.call(() -> between.call(() -> List.of(inner.call(fails), outer.call(works)))));

        assertBreaker("CLOSED 2 failed");
        assertThat(summary(other)).isEqualTo("CLOSED 2 ok");
    }

    @Test
    void anotherKeyOfTheSameRuleCountsForItself() {
        tuning.maxKeys = 2;
        Woven method = blocking(plan -> plan.key = Woven.BY_KEY);

        method.call("x", () -> List.of(method.call("x", fails), method.call("y", fails)));

        assertThat(summary(rig.registry.breaker("b[x]"))).isEqualTo("CLOSED 1 ok");
        assertThat(summary(rig.registry.breaker("b[y]"))).isEqualTo("CLOSED 1 failed");
    }

    @Test
    void aFallbackThatWrapsItsRejectionFailsByItself() {
        breaker.forceOpen();
        Woven method = blocking(plan -> plan.fallback(counts(), other, call -> (self, arguments) -> {
            throw new IOException(call.cause());
        }));

        method.call(works);

        assertThat(summary(other)).isEqualTo("CLOSED 1 failed");
    }

    @Test
    void aRepeatedCallIsNeitherRetriedNorRecoveredForItself() {
        Woven method = blocking(plan -> {
            plan.add(retry(2, Duration.ZERO));
            plan.fallback(counts(), Fallback.value(() -> "spare"));
        });

        assertThat(method.call(() -> List.of(method.call(fails)))).isEqualTo(List.of(down));
        assertThat(method.runs).isEqualTo(2);
    }

    @Test
    void aProbeThatAnotherBreakerRejectsMakesWayForTheNext() {
        Woven outer = blocking(plan -> {});
        Woven inner = new Woven(rig, other, plan -> {});
        repeat(3, () -> outer.call(fails));
        rig.advance(RESET_TIMEOUT);
        other.forceOpen();

        outer.call(() -> {
            throw (Exception) inner.call(works);
        });

        assertThat(outer.call(works)).isEqualTo("ok");
        assertBreaker("CLOSED 1 ok 3 failed 1 ignored");
    }

    @Test
    void theAgentsOwnCallsAreNeitherCountedNorRejected() {
        Woven method = blocking(plan -> {});
        method.call(works);
        breaker.forceOpen();

        assertThat(Exemption.asAgent(() -> method.call(works))).isEqualTo("ok");
        assertBreaker("OPEN 1 ok");
    }
}
