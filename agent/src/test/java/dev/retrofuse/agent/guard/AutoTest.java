package dev.retrofuse.agent.guard;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.HALF_OPEN;
import static dev.retrofuse.CircuitState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.agent.guard.request.SetUp;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of {@code docs/auto.md}, one by one. */
class AutoTest extends AutoFixture {
    @Test
    void itLearnsWhatIsUsualAndRestsWhenCallsStop() {
        protect(plan -> {});
        assertState(CLOSED, "refusing nothing: no call has succeeded yet");

        traffic(15, healthy);

        assertState(CLOSED, "refusing nothing: 25ms is usual, at 50 a second");
        rig.advance(SECOND);
        assertThat(rig.pendingAlarms()).isZero();
    }

    @Test
    void aDeadDependencyIsSparedAndBackWithinASecond() {
        protectAndLearn(plan -> {});

        traffic(20, dead);
        assertState(OPEN, "refusing all but probes: \\d+ failures in a row");
        assertThat(sent).isBetween(40, 100);
        assertThat(breaker.retryAfter()).isLessThanOrEqualTo(Duration.ofMillis(500));

        traffic(1, healthy);
        traffic(2, healthy);
        assertThat(refused).isZero();
        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @ParameterizedTest
    @ValueSource(ints = {11, 12})
    void itTakesTwelveFailuresInARow(int failures) {
        protectAndLearn(plan -> {});
        rig.advance(SECOND);

        repeat(failures, () -> method.start(failed()));
        rig.advance(SECOND);

        assertThat(breaker.state()).isEqualTo(failures < 12 ? CLOSED : OPEN);
    }

    @Test
    void aDependencyThatFailsHalfItsCallsIsSentThemAll() {
        protectAndLearn(plan -> {});
        Random random = new Random(1);

        traffic(60, () -> random.nextBoolean() ? failed() : after(USUAL));

        assertThat(sent).isEqualTo(3000);
    }

    @Test
    void aHangMakesCallsWaitAndThenOpensWithThreadsToSpare() {
        protectAndLearn(plan -> {});

        traffic(0.7, frozen);
        assertState(CLOSED, "making calls wait: \\d+ of \\d+ calls have run for over 150ms, and 25ms is usual");
        assertThat(refused).isZero();

        traffic(60, frozen);
        assertState(OPEN, "refusing all but probes: \\d+ calls have had no answer for .*, and 25ms is usual");
        assertThat(busy).isLessThanOrEqualTo(THREADS - 2);
        assertThat(hung).noneMatch(CompletableFuture::isDone);

        thaw();
        traffic(1, healthy);
        assertThat(refused).isZero();
    }

    @Test
    void aHiccupIsWaitedOutAndRefusesNothing() {
        protectAndLearn(plan -> {});

        traffic(0.5, frozen);
        assertThat(sent).isLessThan(THREADS / 2);
        thaw();
        traffic(2, healthy);

        assertBreaker("CLOSED 874 ok");
    }

    @Test
    void itClosesAgainThoughHungCallsNeverEnd() {
        threads = 100;
        protectAndLearn(plan -> {});
        traffic(10, frozen);

        traffic(3, healthy);
        traffic(10, healthy);

        assertThat(refused).isZero();
        assertThat(breaker.auto().overdue).isEqualTo(hung.size());
    }

    @Test
    void aSlowDependencyKeepsMostOfThePoolButNotAllOfIt() {
        protectAndLearn(plan -> {});
        traffic(5, () -> after(SECOND));

        traffic(10, () -> after(SECOND));

        assertState(HALF_OPEN, "holding calls back, to at most \\d+ at once: .*");
        assertThat(sent).isGreaterThan(150);
        assertThat(longestQueue).isZero();

        traffic(3, healthy);
        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @Test
    void theSameSlownessIsServedInFullWhereThreadsAreToSpare() {
        threads = 200;
        protectAndLearn(plan -> {});

        traffic(20, () -> after(SECOND));

        assertThat(refused).isZero();
    }

    @Test
    void anOverloadDoesNotBecomeWhatIsUsual() {
        threads = 200;
        protectAndLearn(plan -> {});

        traffic(60, () -> after(SECOND));

        assertThat(breaker.auto().usualLatency)
                .isBetween(USUAL, USUAL.multipliedBy(21).dividedBy(10));
    }

    @Test
    void aQueueAtTheDependencyIsKeptShortEvenWithoutAPool() {
        threads = Integer.MAX_VALUE;
        protectAndLearn(plan -> plan.pool = ThreadPool.UNLIMITED);
        long[] free = {rig.nanos()};

        traffic(30, () -> {
            long wait = Math.max(0, free[0] - rig.nanos()) + 2 * gap.toNanos();
            free[0] = rig.nanos() + wait;
            return after(Duration.ofNanos(wait));
        });

        assertThat(breaker.state()).isEqualTo(HALF_OPEN);
        assertThat(Duration.ofNanos(free[0] - rig.nanos())).isBetween(SECOND, SECOND.multipliedBy(2));
    }

    @Test
    void aTwentyfoldBurstIsRefusedNothingThoughItFillsThePool() {
        protectAndLearn(plan -> {});
        gap = gap.dividedBy(20);

        traffic(5, healthy);

        assertThat(longestQueue).isPositive();
        assertThat(refused).isZero();
    }

    @Test
    void aHangFromTheFirstCallIsFoundWhenThePoolStarves() {
        protect(plan -> {});

        traffic(4, frozen);
        traffic(20, frozen);

        assertState(OPEN, ".* and none has succeeded yet");
        assertThat(longestQueue).isZero();
    }

    @Test
    void callsThatAlwaysTakeSecondsAreHealthy() {
        threads = 1000;
        protect(plan -> {});

        traffic(60, () -> after(Duration.ofSeconds(10)));

        assertState(CLOSED, "refusing nothing: 10s is usual, .*");
        assertThat(refused).isZero();
    }

    @Test
    void aBatchWaitsOutAShortOutageAndLosesFewJobsToALongOne() {
        protect(plan -> {});
        Random random = new Random(1);
        Supplier<CompletableFuture<Object>> varied = () -> after(Duration.ofMillis(5 + random.nextInt(40)));
        otherWork = USUAL.multipliedBy(2);
        enqueue(30_000);
        idle(10, varied);

        idle(2.5, frozen);
        assertThat(breaker.state()).isEqualTo(OPEN);
        thaw();
        idle(5, varied);
        assertThat(refused).isZero();

        idle(30, frozen);
        assertThat(refused).isBetween(1, THREADS * 10);
    }

    @Test
    void aSecondHangIsFoundAsSoonAsTheFirst() {
        protectAndLearn(plan -> {});
        traffic(6, frozen);
        thaw();
        traffic(2, healthy);

        traffic(2, frozen);

        assertThat(breaker.state()).isEqualTo(OPEN);
    }

    @Test
    void aCallThatIsStuckForAnHourDoesNotSlowTheProbes() {
        protectAndLearn(plan -> plan.pool = ThreadPool.UNKNOWN);
        method.start(pending());
        rig.advance(Duration.ofHours(1));
        traffic(5, dead);

        traffic(1, healthy);

        assertThat(breaker.state()).isNotEqualTo(OPEN);
    }

    @Test
    void aProbeThatOnlyConnectsLeavesItsTurnToTheCallThatFollows() {
        protectAndLearn(plan -> {});
        Woven connect = blocking(plan -> plan.add(new SetUp()));
        traffic(2, dead);
        rig.advance(SECOND);
        assertThat(breaker.state()).isEqualTo(OPEN);

        assertThat(connect.call(() -> "connected")).isEqualTo("connected");
        method.start(CompletableFuture.completedFuture("answer"));

        assertThat(breaker.state()).isEqualTo(HALF_OPEN);
    }

    @Test
    void longPollsOnAQuietHostOpenNothing() {
        protectAndLearn(plan -> {});
        rig.advance(SECOND);
        repeat(4, () -> method.start(pending()));
        rig.advance(Duration.ofSeconds(5));
        assertState(CLOSED, "refusing nothing: 4 calls have had no answer for 5s, and 25ms is usual");

        enqueue(15);
        idle(1, healthy);

        assertThat(refused).isZero();
        assertThat(breaker.history().transitions().recent).isEmpty();
    }

    @Test
    void itSaysWhenItCannotSeeThePool() {
        protectAndLearn(plan -> plan.pool = ThreadPool.UNKNOWN);

        assertState(CLOSED, "refusing nothing: .*; its callers' thread pool is unknown");
    }

    @Test
    void aPauseOfTheJvmIsNotTheDependencysFault() {
        protectAndLearn(plan -> {});
        traffic(0.1, frozen);

        rig.pause(Duration.ofSeconds(8));
        rig.advance(NANO);
        thaw();
        traffic(5, healthy);

        assertState(CLOSED, "refusing nothing: 2[56]ms is usual, .*");
        assertThat(breaker.history().transitions().recent).isEmpty();
    }
}
