package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.status.BreakerView;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeysTest extends GuardFixture {
    private Woven keyed(int maxKeys) {
        tuning.maxKeys = maxKeys;
        return async(plan -> plan.key = Woven.BY_KEY);
    }

    private static void use(Woven method, String keys) {
        Stream.of(keys.split(" ")).forEach(key -> method.start(key, done()));
    }

    private void assertKeys(String... keys) {
        assertThat(rig.registry.breakers())
                .extracting(BreakerView::name)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(keys).map(key -> "b[" + key + "]").toList());
    }

    @Test
    void eachKeyOpensAlone() {
        Woven method = keyed(2);
        repeat(4, () -> method.start("x", failed()));
        use(method, "y");
        method.start(null, done());

        assertThat(summary(rig.registry.breaker("b[x]"))).isEqualTo("OPEN 3 failed 1 rejected");
        assertThat(summary(rig.registry.breaker("b[y]"))).isEqualTo("CLOSED 1 ok");
        assertBreaker("CLOSED 1 ok");
    }

    @Test
    void aKeyThatWasNotUsedLatelyGoesFirstAndLeavesItsTotals() {
        use(keyed(2), "x y x z");

        assertKeys("x", "z");
        assertBreaker("CLOSED 1 ok");
    }

    @Test
    void ifAllWereUsedLatelyOneGoesAllTheSame() {
        Woven method = keyed(1);
        use(method, "x x y y z");

        assertKeys("z");
        assertBreaker("CLOSED 4 ok");
    }

    @Test
    void openBusyAndForcedKeysStaySoANewOneUsesTheParent() {
        Woven method = keyed(3);
        repeat(3, () -> method.start("open", failed()));
        method.start("busy", pending());
        use(method, "forced");
        rig.registry.breaker("b[forced]").forceClosed();
        use(method, "new");

        assertKeys("open", "busy", "forced");
        assertBreaker("CLOSED 1 ok");
    }

    @Test
    void anOutageOverMoreKeysThanFitStillOpensThemAndTheRuleSaysWhy() {
        Woven method = keyed(10);
        repeat(3, () -> IntStream.range(0, 11).forEach(key -> method.start("key " + key, failed())));

        assertThat(rig.registry.breakers()).hasSize(10).allMatch(key -> key.read().state == CircuitState.OPEN);
        assertBreaker("OPEN 3 failed");
        assertThat(method.problems()).singleElement().asString().contains("has reached its max-keys of 10");
    }

    @Test
    void aBusyKeyTakesThePlaceOfAnOpenOneThatNobodyCalls() {
        Woven method = keyed(2);
        repeat(3, () -> List.of("dead", "called").forEach(key -> method.start(key, failed())));

        repeat(7, () -> use(method, "busy called"));
        assertKeys("dead", "called");

        use(method, "busy");
        assertKeys("busy", "called");
    }

    @Test
    void longKeysAreCutAndStayApart() {
        String longest = "k".repeat(512);
        use(keyed(10), String.join(" ", longest, longest + "1", longest + "2", longest + "2"));

        assertThat(rig.registry.breakers())
                .extracting(key -> key.name().length() - "b[]".length(), key -> key.read().successful)
                .containsExactlyInAnyOrder(tuple(512, 1L), tuple(246, 1L), tuple(246, 2L));
    }

    @Test
    void aLoweredLimitDropsClosedKeysBeforeOpenOnes() {
        Woven method = keyed(4);
        repeat(3, () -> List.of("open", "also open").forEach(key -> method.start(key, failed())));
        use(method, "x y");

        keyed(3);
        assertKeys("open", "also open", "y");
        keyed(1);
        assertKeys("also open");
        assertBreaker("CLOSED 2 ok 3 failed");
    }

    @Test
    void callsThatOutliveTheirKeyAreStillCounted() {
        tuning.maxConcurrent = 1;
        tuning.maxWaitNanos = SECOND.toNanos();
        Woven method = keyed(1);
        CompletableFuture<Object> running = pending();
        method.start("x", running);
        Woven.Answer cancelled = method.start("x", done());
        method.start("x", done());
        keyed(0);

        cancelled.cancel();
        assertBreaker("CLOSED 1 ignored");
        rig.advance(SECOND);
        assertBreaker("CLOSED 1 ignored 1 rejected");
        running.complete("ok");
        assertBreaker("CLOSED 1 ok 1 ignored 1 rejected");
    }

    @Test
    void commandsCoverEveryKeyAndFutureOnes() {
        Woven method = keyed(2);
        use(method, "x");
        breaker.forceOpen();
        use(method, "x y");
        assertThat(method.runs).isOne();

        breaker.reset();
        use(method, "x y");
        assertThat(method.runs).isEqualTo(3);
    }

    @Test
    void keysFollowNewSettings() {
        Woven method = keyed(1);
        use(method, "x");
        tuning = tuning(settings -> settings.threshold = 1);
        tuning.maxConcurrent = 1;
        keyed(1);

        CompletableFuture<Object> holder = pending();
        method.start("x", holder);
        use(method, "x");
        holder.completeExceptionally(down);

        assertThat(summary(rig.registry.breaker("b[x]"))).isEqualTo("OPEN 1 ok 1 failed 1 rejected");
    }

    @Test
    void aRetiredBreakerLeavesTheRegistryForGood() {
        rig.registry.add(breaker);
        Woven method = keyed(2);
        use(method, "x");
        breaker.retire();
        use(method, "y");

        assertKeys();
    }
}
