package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.agent.guard.cache.CacheKey;
import dev.retrofuse.agent.guard.cache.EntryKey;
import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.LastGood;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.timeout.Timeout;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CachesTest extends GuardFixture {
    private final ResultCache cache = new ResultCache(rig.scheduler).boundedBy(SECOND, 2);
    private final Consumer<Plan> idempotent = plan -> plan.add(new Idempotency(Woven.cacheKey(), cache, null));

    private void lastGood(Plan plan) {
        plan.lastGood(counts(), new LastGood(Woven.cacheKey(), cache));
    }

    @Test
    void aResultLastsExactlyItsLifetime() {
        Woven method = blocking(idempotent);
        method.call(() -> "first");

        rig.advance(SECOND.minus(NANO));
        assertThat(method.call(() -> "second")).isEqualTo("first");
        rig.advance(NANO);
        assertThat(method.call(() -> "third")).isEqualTo("third");
    }

    @Test
    void theOldestResultGoesFirstAndANewerResultMakesItsKeyYoung() {
        Woven method = blocking(this::lastGood);
        for (String result : List.of("a1", "b1", "a2", "c1")) {
            method.call(result.charAt(0), () -> result);
        }

        assertThat(Stream.of('a', 'b', 'c').map(key -> method.call(key, fails))).containsExactly("a2", down, "c1");
    }

    @Test
    void aNullResultIsKeptButNoFailureAndNothingUnderANullKey() {
        Woven method = blocking(idempotent);
        method.call(fails);
        method.call(() -> null);
        method.call(null, () -> "first");

        assertThat(method.call(works)).isNull();
        assertThat(method.call(null, works)).isEqualTo("ok");
    }

    @Test
    void aWaitingCallerGetsNoResultWhoseKeyChangedMeanwhile() {
        AtomicBoolean unchanged = new AtomicBoolean(true);
        Woven method = async(plan -> plan.add(new Idempotency(
                new CacheKey(call -> new EntryKey(call, List.of(), unchanged::get), false), cache, null)));
        CompletableFuture<Object> body = pending();
        Object first = method.call(() -> body);
        CompletableFuture<Object> own = CompletableFuture.completedFuture("its own");
        Object waiting = method.call(() -> own);

        unchanged.set(false);
        body.complete("for another key");

        assertThat((CompletableFuture<?>) first).isCompletedWithValueMatching("for another key"::equals);
        assertThat((CompletableFuture<?>) waiting).isCompletedWithValueMatching("its own"::equals);
        assertThat(method.problems()).singleElement().asString().contains("changes an object in its cache key");
    }

    static Stream<Object> readOnce() {
        return Stream.of(
                new Resource(), Optional.of(new Resource()), List.of().iterator(), new StringTokenizer(""), pending());
    }

    @ParameterizedTest
    @MethodSource("readOnce")
    void aResultThatOnlyOneCallerCanUseIsNotKept(Object result) {
        Woven method = blocking(idempotent.andThen(this::lastGood));
        method.call(() -> result);

        assertThat(method.call(fails)).isSameAs(down);
    }

    @Test
    void aConstantFallbackIsNotKept() {
        Woven method = blocking(idempotent.andThen(plan -> plan.fallback(counts(), Fallback.value(() -> 0))));

        assertThat(List.of(method.call(fails), method.call(works))).containsExactly(0, "ok");
    }

    @Test
    void keysWithEqualHashesStayApart() {
        Woven method = blocking(idempotent);
        method.call("Aa", () -> "first");

        assertThat(method.call("BB", works)).isEqualTo("ok");
    }

    @Test
    void concurrentCallsShareOneRunEvenIfItFails() {
        Woven method = async(idempotent);
        CompletableFuture<Object> run = pending();
        method.start(run);
        method.start(done()).cancel();
        Woven.Answer follower = method.start(done());
        run.completeExceptionally(down);

        assertThat(follower.now()).isSameAs(down);
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void aFollowerRunsForItselfIfTheLeaderCancels() {
        Woven method = async(idempotent);
        Woven.Answer leader = method.start(pending());
        Woven.Answer follower = method.start(done());
        leader.cancel();

        assertThat(follower.now()).isEqualTo("ok");
        assertBreaker("CLOSED 1 ok 1 ignored");
    }

    @Test
    void eachBreakerKeyHasItsOwnEntriesAndANullOneHasNone() {
        Woven method = blocking(plan -> {
            plan.key = Woven.BY_KEY;
            plan.add(new Idempotency(
                    new CacheKey(call -> new EntryKey(call, List.of(), () -> true), true), cache, null));
        });
        method.call("x", () -> "first");
        method.call(null, () -> "first");

        assertThat(Stream.of("x", "y", null).map(key -> method.call(key, works)))
                .containsExactly("first", "ok", "ok");
    }

    @Test
    void anAbandonedRunKeepsItsKeyAndItsLateResultIsServed() {
        Timeout timeout = new Timeout(SECOND, rig.scheduler);
        Woven method = async(plan -> {
            plan.add(new Idempotency(Woven.cacheKey(), cache, timeout));
            plan.add(timeout.abandoning(new AtomicInteger()));
        });
        CompletableFuture<Object> run = pending();
        method.start(run);
        Woven.Answer follower = method.start(done());
        rig.advance(SECOND);
        assertThat(follower.now()).isInstanceOf(CallTimeoutException.class);

        Woven.Answer impatient = method.start(done());
        rig.advance(SECOND);
        Woven.Answer patient = method.start(done());
        run.complete("late");

        assertThat(impatient.now()).isInstanceOf(CallTimeoutException.class);
        assertThat(patient.now()).isEqualTo("late");
        assertThat(method.runs).isOne();
    }
}
