package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.retry.Retry;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest extends GuardFixture {
    private static Consumer<Plan> retry(int attempts, Duration delay, Double budget) {
        return plan -> plan.add(new Retry(
                attempts,
                delay,
                Duration.ofSeconds(5),
                budget == null ? null : new RetryBudget(budget, RetryBudget.newBalance()),
                null));
    }

    @Test
    void theDelayDoublesAndIsStillWithinItsCapAtAttempt10000() {
        breaker.forceClosed();
        Woven method = async(retry(10_001, SECOND, null));
        Woven.Answer answer = method.start(failed());

        Set<Duration> delays = new HashSet<>();
        for (int attempt = 1; attempt <= 10_000; attempt++) {
            Duration full = Duration.ofSeconds(attempt <= 3 ? 1 << (attempt - 1) : 5);
            Duration delay = rig.skipToNextAlarm();
            assertThat(delay).isBetween(full.multipliedBy(3).dividedBy(4), full);
            delays.add(delay);
        }

        assertThat(delays).as("jitter").hasSizeGreaterThan(5_000);
        assertThat(answer.now()).isSameAs(down);
        assertBreaker("CLOSED 10001 failed");
    }

    @Test
    void aSuccessEndsIt() {
        Woven method = blocking(retry(5, Duration.ZERO, null));

        assertThat(method.call(() -> (method.runs < 3 ? fails : works).call())).isEqualTo("ok");
        assertBreaker("CLOSED 1 ok 2 failed");
    }

    @Test
    void itStopsWithoutWaitingOnceTheBreakerIsOpen() {
        Woven.Answer answer = async(retry(5, SECOND, null)).start(failed());
        repeat(2, rig::skipToNextAlarm);

        assertThat(answer.now()).isSameAs(down);
        assertBreaker("OPEN 3 failed");
    }

    @Test
    void aRejectedRetryGivesTheLastFailure() {
        Woven.Answer answer = async(retry(5, SECOND, null)).start(failed());
        breaker.forceOpen();
        rig.advance(SECOND);

        assertThat(answer.now()).isSameAs(down);
        assertBreaker("OPEN 1 failed 1 rejected");
    }

    @Test
    void cancellingEndsTheWait() {
        Woven method = async(retry(5, SECOND, null));
        method.start(failed()).cancel();

        assertThat(rig.pendingAlarms()).isZero();
        assertThat(method.runs).isOne();
    }

    @Test
    void aResultThatIsRetriedIsClosedButNotTheLast() {
        List<Resource> results = List.of(new Resource(), new Resource());
        Woven method = blocking(retry(2, Duration.ZERO, null)
                .andThen(plan ->
                        plan.classifier = new OutcomeClassifier(null, null, (self, arguments, result) -> "bad")));

        assertThat(method.call(() -> results.get(method.runs - 1))).isSameAs(results.get(1));
        assertThat(results).extracting(result -> result.closed).containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource({
        // The first call has its two retries in hand, and each later one earns its share.
        "20, 0, 1, 2",
        "20, 0, 5, 2",
        "20, 0, 6, 3",
        "20, 0, 101, 22",
        // Healthy calls save no more than a hundred of them earn.
        "20, 1000, 51, 30",
        "0.5, 1000, 2, 1",
        "0, 1000, 50, 0"
    })
    void theBudgetCapsRetries(double percent, int healthyCalls, int failingCalls, int retries) {
        breaker.forceClosed();
        Woven method = blocking(retry(3, Duration.ZERO, percent));

        repeat(healthyCalls, () -> method.call(works));
        repeat(failingCalls, () -> method.call(fails));

        assertThat(method.runs - healthyCalls - failingCalls).isEqualTo(retries);
    }

    @Test
    void aRetryThatALimitRefusesGivesTheLastFailure() {
        tuning.rateCalls = 1;
        tuning.ratePeriodNanos = SECOND.toNanos();

        assertThat(blocking(retry(2, Duration.ZERO, null)).call(fails)).isSameAs(down);
        assertBreaker("CLOSED 1 failed 1 rejected");
    }
}
