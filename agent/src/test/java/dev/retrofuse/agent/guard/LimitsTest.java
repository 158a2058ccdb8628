package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CircuitOpenException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LimitsTest extends GuardFixture {
    private Woven limited(int concurrent, int perSecond, Duration maxWait) {
        tuning.maxConcurrent = concurrent;
        tuning.rateCalls = perSecond;
        tuning.ratePeriodNanos = SECOND.toNanos();
        tuning.maxWaitNanos = maxWait.toNanos();
        return async(plan -> {});
    }

    private static int admitted(Woven method, int calls) {
        int before = method.runs;
        repeat(calls, () -> method.start(done()));
        return method.runs - before;
    }

    @Test
    void aRateAllowsOneBurstAndThenRefillsEvenly() {
        Woven method = limited(100, 4, Duration.ZERO);

        assertThat(admitted(method, 10)).isEqualTo(4);
        rig.advance(Duration.ofMillis(249));
        assertThat(admitted(method, 10)).isZero();
        rig.advance(Duration.ofMillis(252));
        assertThat(admitted(method, 10)).isEqualTo(2);
        rig.advance(Duration.ofDays(1));
        assertThat(admitted(method, 10)).isEqualTo(4);
        assertBreaker("CLOSED 10 ok 30 rejected");
        assertThat(method.start(done()).now().toString()).contains("\"b\" is at its rate-limit");
    }

    @Test
    void callsQueueForTheirTurnUpToMaxWait() {
        Woven method = limited(100, 2, SECOND);
        admitted(method, 5);

        assertBreaker("CLOSED 2 ok 1 rejected");
        assertThat(rig.skipToNextAlarm()).hasMillis(500);
        assertThat(rig.skipToNextAlarm()).hasMillis(500);
        assertBreaker("CLOSED 4 ok 1 rejected");
    }

    @Test
    void aCallThatGetsNoSlotGivesItsTokenBack() {
        Woven method = limited(1, 3, Duration.ZERO);
        CompletableFuture<Object> holder = pending();
        method.start(holder);

        assertThat(method.start(done()).now().toString()).contains("is at its max-concurrent");
        holder.complete("ok");
        assertThat(admitted(method, 10)).isEqualTo(2);
    }

    @Test
    void maxWaitCoversBothLimitsTogether() {
        Woven method = limited(1, 1, Duration.ofSeconds(3));
        method.start(pending());
        Woven.Answer waiter = method.start(done());

        rig.advance(Duration.ofSeconds(3).minus(NANO));
        assertThat(waiter.now()).isEqualTo(PENDING);
        rig.advance(NANO);
        assertThat(waiter.now()).isInstanceOf(CallRejectedException.class);
    }

    @Test
    void slotsGoToWaitersInOrderAndPassOverThoseThatLeft() {
        Woven method = limited(1, 0, SECOND);
        CompletableFuture<Object> holder = pending();
        method.start(holder);
        method.start(done()).cancel();
        Woven.Answer first = method.start(done());
        method.start(pending());
        Woven.Answer last = method.start(done());

        holder.complete("ok");

        assertThat(List.of(first.now(), last.now())).containsExactly("ok", PENDING);
        assertThat(rig.pendingAlarms()).isOne();
        assertBreaker("CLOSED 2 ok 1 ignored");
    }

    @Test
    void raisingTheLimitServesWaiters() {
        Woven method = limited(1, 0, SECOND);
        method.start(pending());
        Woven.Answer waiter = method.start(done());

        limited(2, 0, SECOND);

        assertThat(waiter.now()).isEqualTo("ok");
    }

    @Test
    void aWaiterIsRejectedIfTheBreakerOpenedMeanwhileAndKeepsNothing() {
        Woven method = limited(1, 2, SECOND);
        CompletableFuture<Object> holder = pending();
        method.start(holder);
        Woven.Answer waiter = method.start(done());
        breaker.forceOpen();
        holder.complete("ok");
        breaker.reset();

        assertThat(waiter.now()).isInstanceOf(CircuitOpenException.class);
        assertThat(admitted(method, 1)).isOne();
        assertBreaker("CLOSED 2 ok 1 rejected");
    }

    @Test
    void aProbeThatGetsNoSlotLetsAnotherProbe() {
        Woven method = limited(1, 0, Duration.ZERO);
        CompletableFuture<Object> holder = pending();
        method.start(holder);
        breaker.openForFleet("2 votes");
        rig.advance(RESET_TIMEOUT);

        method.start(done());
        holder.complete("ok");
        method.start(done());

        assertBreaker("CLOSED 2 ok 1 rejected");
    }

    @Test
    void aBlockingMethodIsLimitedToo() {
        limited(100, 2, Duration.ZERO);
        Woven method = blocking(plan -> {});

        repeat(4, () -> method.call(works));

        assertBreaker("CLOSED 2 ok 2 rejected");
    }

    @Test
    void observingRunsWhatItWouldHaveRejectedAndTakesNoSlotForIt() {
        tuning.observed = true;
        limited(1, 0, SECOND);
        Woven method = async(plan -> plan.observing = true);
        CompletableFuture<Object> holder = pending();
        CompletableFuture<Object> refused = pending();

        assertThat(method.start(holder).future()).isSameAs(holder);
        method.start(refused);
        holder.complete("ok");
        method.start(done());
        refused.completeExceptionally(down);
        method.start(pending());
        method.start(done());

        assertThat(method.runs).isEqualTo(5);
        assertBreaker("CLOSED 2 ok 2 rejected");
    }

    @Test
    void anObservedCallThatWouldHaveBeenRejectedIsInFlightUntilItEnds() {
        tuning.observed = true;
        Woven method = async(plan -> plan.observing = true);
        breaker.forceOpen();
        CompletableFuture<Object> refused = pending();

        method.start(refused);
        assertThat(breaker.callsInFlight()).isOne();

        refused.complete("ok");
        assertThat(breaker.callsInFlight()).isZero();
    }
}
