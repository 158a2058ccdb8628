package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.inject.Injection;
import dev.retrofuse.agent.guard.request.OncePerReceiver;
import dev.retrofuse.agent.guard.request.SetUp;
import dev.retrofuse.agent.status.FallbackCounts;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OutcomesTest extends GuardFixture {
    private final FallbackCounts constantCounts = counts();
    private final Consumer<Plan> constant = plan -> plan.fallback(constantCounts, Fallback.value(() -> "constant"));

    private static Callable<?> throwing(Throwable thrown) {
        return () -> {
            if (thrown instanceof Error error) {
                throw error;
            }
            throw (Exception) thrown;
        };
    }

    @Test
    void aPlainRuleOpensRejectsProbesAndCloses() {
        Woven method = blocking(plan -> {});
        repeat(2, () -> assertThat(method.call(works)).isEqualTo("ok"));
        repeat(3, () -> assertThat(method.call(fails)).isSameAs(down));
        assertThat(((CircuitOpenException) method.call(works)).retryAfter()).isEqualTo(RESET_TIMEOUT);
        rig.advance(RESET_TIMEOUT);
        method.call(works);

        assertThat(method.runs).isEqualTo(6);
        assertBreaker("CLOSED 3 ok 3 failed 1 rejected");
        assertThat(breaker.lastFailure().description).contains("down");
        assertThat(breaker.history().transitions().recent)
                .extracting(entry -> entry.transition.to)
                .containsExactly(CircuitState.OPEN, CircuitState.HALF_OPEN, CircuitState.CLOSED);
    }

    static Stream<Arguments> endings() {
        return Stream.of(
                arguments(new IOException(), "1 failed", true),
                arguments(new IllegalStateException(), "1 ok", false),
                arguments(new EOFException(), "1 ignored", false),
                arguments(new AssertionError(), "1 ignored", false),
                arguments(new IOException(new InterruptedException()), "1 ignored", false),
                arguments(new CallRejectedException("nested"), "1 ignored", true));
    }

    @ParameterizedTest
    @MethodSource("endings")
    void theFirstRowThatFitsDecides(Throwable thrown, String counted, boolean fallsBack) {
        Woven method = blocking(constant.andThen(plan -> plan.classifier = new OutcomeClassifier(
                (self, arguments, error) -> error instanceof IOException,
                (self, arguments, error) -> error instanceof EOFException,
                null)));

        assertThat(method.call(throwing(thrown))).isEqualTo(fallsBack ? "constant" : thrown);
        assertBreaker("CLOSED " + counted);
    }

    @Test
    void aCallThatEndsInterruptedIsIgnored() {
        Woven method = blocking(constant);
        Thread.currentThread().interrupt();
        List<Object> answers = List.of(method.call(works), method.call(works), method.call(fails));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(answers).containsExactly("ok", "ok", down);
        assertBreaker("CLOSED 3 ignored");
    }

    @Test
    void aBadResultIsClosedWhenAFallbackReplacesIt() {
        Resource bad = new Resource();
        Woven method = blocking(plan -> {
            plan.classifier =
                    new OutcomeClassifier(null, null, (self, arguments, result) -> result == bad ? "status 503" : null);
            plan.fallback(
                    counts(),
                    backupBreaker(),
                    call -> (self, arguments) -> call.cause().getMessage());
        });
        repeat(2, () -> assertThat(method.call(works)).isEqualTo("ok"));

        assertThat(method.call(() -> bad)).isEqualTo("status 503");
        assertThat(bad.closed).isTrue();
        assertBreaker("CLOSED 2 ok 1 failed");
    }

    @Test
    void aFallbackWhoseBreakerIsOpenIsSkipped() {
        FallbackCounts counts = counts();
        Woven method = blocking(failingBackup(counts, new IOException("backup")).andThen(constant));

        repeat(5, () -> assertThat(method.call(fails)).isEqualTo("constant"));

        assertThat(Stream.of(counts.answered, counts.failed, counts.skipped, constantCounts.answered))
                .extracting(LongAdder::intValue)
                .containsExactly(0, 3, 2, 5);
    }

    @Test
    void ifNothingSucceedsTheLastErrorHoldsTheEarlierOnes() {
        IOException last = new IOException("backup");

        assertThat(blocking(failingBackup(counts(), last)).call(fails)).isSameAs(last);
        assertThat(last.getSuppressed()).containsExactly(down);
    }

    @Test
    void aNestedCallOfTheSameRuleCountsOnce() {
        Woven method = blocking(plan -> {});

        repeat(2, () -> method.call(() -> method.call(works)));

        assertThat(method.runs).isEqualTo(4);
        assertBreaker("CLOSED 2 ok");
    }

    @Test
    void anotherRuleOnTheSameBreakerSharesThePermitAndKeepsItsFallbacks() {
        Woven outer = blocking(plan -> {});
        Woven inner = blocking(constant);

        repeat(2, () -> assertThat(outer.call(() -> inner.call(fails))).isEqualTo("constant"));
        outer.call(() -> inner.call(works));

        assertBreaker("CLOSED 1 ok 2 failed");
    }

    @Test
    void theAgentsOwnWorkIsNotGuarded() {
        Woven method = blocking(plan -> {});
        method.call(works);

        Exemption.asAgent(() -> method.call(fails));
        method.call(works);

        assertBreaker("CLOSED 2 ok");
    }

    @Test
    void allCallsOnOneRequestCountOnceAndARejectionSticks() {
        Woven method = blocking(plan -> plan.add(new OncePerReceiver(false)));
        Woven.Method request = method.newInstance();
        Woven.Method refused = method.newInstance();
        repeat(3, () -> method.callOn(request, "key", fails));
        breaker.forceOpen();
        method.callOn(refused, "key", works);
        breaker.reset();

        assertThat(method.callOn(refused, "key", works)).isInstanceOf(CircuitOpenException.class);
        assertThat(method.callOn(request, "key", works)).isEqualTo("ok");
        assertBreaker("CLOSED 1 failed 1 rejected");
    }

    @Test
    void onlyTheFailureOfASetUpMethodCounts() {
        Woven connect = blocking(plan -> plan.add(new SetUp()));
        connect.call(works);
        connect.call(fails);

        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void anAsyncMethodThatThrowsOrReturnsNullStillDoes() {
        Woven method = async(plan -> {});

        assertThat(method.call(fails)).isSameAs(down);
        assertThat(method.call(() -> null)).isNull();
        assertBreaker("CLOSED 1 ok 1 failed");
    }

    @Test
    void aDependentStagesWrapperIsLookedThrough() {
        async(constant)
                .start(CompletableFuture.failedFuture(new AssertionError()).thenApply(value -> value));

        assertBreaker("CLOSED 1 ignored");
    }

    @Test
    void aFaultInOnePolicySkipsItAndTheCallStillCounts() {
        tuning.maxConcurrent = 1;
        Woven faulty = blocking(plan -> plan.add(new Injection(100, Duration.ZERO, () -> {
            throw new IllegalStateException("a fault on purpose");
        })));

        assertThat(faulty.call(works)).isEqualTo("ok");
        blocking(plan -> {}).call(works);
        assertBreaker("CLOSED 2 ok");
    }

    @Test
    void aRejectedPlainCallGoesThroughTheSameChainEachTime() {
        FallbackCounts counts = counts();
        Breaker backup = backupBreaker();
        Invoker runsTheArgument = (self, arguments) -> ((Callable<?>) arguments[1]).call();
        Woven method = blocking(plan -> {
            plan.fallback(counts, backup, call -> runsTheArgument);
            constant.accept(plan);
        });
        breaker.forceOpen();

        repeat(3, () -> assertThat(method.call(works)).isEqualTo("ok"));
        repeat(4, () -> assertThat(method.call(fails)).isEqualTo("constant"));

        assertThat(Stream.of(counts.answered, counts.failed, counts.skipped))
                .extracting(LongAdder::intValue)
                .containsExactly(3, 3, 1);
        assertThat(summary(backup)).isEqualTo("OPEN 3 ok 3 failed 1 rejected");
        assertBreaker("OPEN 7 rejected");
    }

    @Test
    void cancellingReachesTheSourceAndRunsNoFallback() {
        CompletableFuture<Object> source = pending();
        async(constant).start(source).cancel();

        assertThat(source).isCancelled();
        assertThat(constantCounts.answered.sum()).isZero();
        assertBreaker("CLOSED 1 ignored");
    }

    private Breaker backupBreaker() {
        return new Breaker("backup", tuning, rig.scheduler, rig.registry);
    }

    private Consumer<Plan> failingBackup(FallbackCounts counts, Exception thrown) {
        return plan -> plan.fallback(
                counts,
                backupBreaker(),
                call -> (self, arguments) -> throwing(thrown).call());
    }
}
