package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.agent.guard.async.FutureAdapter;
import dev.retrofuse.agent.guard.inject.Injection;
import dev.retrofuse.agent.guard.timeout.Timeout;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DeadlinesTest extends GuardFixture {
    private final Consumer<Plan> interrupts = plan -> plan.add(interrupting(SECOND));
    private final Consumer<Plan> abandons = plan -> plan.add(abandoning(SECOND));

    private static Consumer<Plan> observing(Timeout timeout) {
        return plan -> {
            plan.add(timeout.observing());
            plan.observing = true;
        };
    }

    private Callable<?> after(Duration time, Callable<?> ending) {
        return () -> {
            rig.advance(time);
            return ending.call();
        };
    }

    @Test
    void aCallInTimeIsNeverInterrupted() {
        assertThat(blocking(interrupts).call(after(SECOND.minus(NANO), works))).isEqualTo("ok");
        rig.advance(SECOND);

        assertBreaker("CLOSED 1 ok");
    }

    @Test
    void aLateExceptionBecomesTheCauseOfATimeout() {
        Object answer = blocking(interrupts).call(after(SECOND, () -> {
            Thread.sleep(1);
            return "not interrupted";
        }));

        assertThat((Throwable) answer)
                .hasMessage("prices timed out after 1s")
                .hasCauseInstanceOf(InterruptedException.class);
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void aLateValueIsAFailureAndStillTheAnswer() {
        assertThat(blocking(interrupts).call(after(SECOND, works))).isEqualTo("ok");
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void anInterruptFromOutsideStaysSet() {
        Object answer = blocking(interrupts).call(() -> {
            Thread.currentThread().interrupt();
            return after(SECOND, fails).call();
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(answer).isSameAs(down);
    }

    @Test
    void anInnerTimeoutLeavesTheInterruptOfAnOuterOne() {
        Woven inner = blocking(interrupts);

        Object stillInterrupted = blocking(interrupts).call(() -> {
            inner.call(after(SECOND, Thread::interrupted));
            return Thread.currentThread().isInterrupted();
        });

        assertThat(stillInterrupted).isEqualTo(true);
    }

    @Test
    void anAsyncSourceIsCancelledAtTheDeadline() {
        CompletableFuture<Object> source = pending();
        Woven.Answer answer = async(interrupts).start(source);
        rig.advance(SECOND);

        assertThat(answer.now()).isInstanceOf(CallTimeoutException.class);
        assertThat(source).isCancelled();
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void anAbandonedRunKeepsItsSlotIsNotRetriedAndHasItsResultClosed() {
        tuning.maxConcurrent = 1;
        Woven method = async(abandons.andThen(plan -> plan.add(retry(3, Duration.ZERO))));
        CompletableFuture<Object> source = pending();
        Woven.Answer answer = method.start(source);
        rig.advance(SECOND);
        method.start(done());
        Resource late = new Resource();
        source.complete(late);
        method.start(done());

        assertThat(answer.now()).isInstanceOf(CallTimeoutException.class);
        assertThat(late.closed).isTrue();
        assertBreaker("CLOSED 1 ok 1 failed 1 rejected");
    }

    @Test
    void aRuleHasAtMost256BodiesOnWorkers() {
        Queue<Runnable> bodies = new ArrayDeque<>();
        Rig busy = new Rig(bodies::add);
        Woven method = new Woven(
                busy,
                breaker,
                abandons.andThen(
                        plan -> plan.adapter = new FutureAdapter(CompletionStage.class, true, unfollowed -> {})));

        repeat(258, () -> method.start(done()));
        assertBreaker("CLOSED 2 rejected");
        bodies.remove().run();
        repeat(2, () -> method.start(done()));
        assertBreaker("CLOSED 1 ok 3 rejected");
    }

    @Test
    void observingCountsTheDeadlineAndLeavesTheCallAlone() {
        Woven method = blocking(observing(new Timeout(SECOND, rig.scheduler)));

        assertThat(method.call(after(SECOND, Thread::interrupted))).isEqualTo(false);
        assertThat(method.call(works)).isEqualTo("ok");
        assertBreaker("CLOSED 1 ok 1 failed");
    }

    @Test
    void slowCallsOpenTheBreakerWhileTheyStillRun() {
        tuning = tuning(settings -> settings.slowCall = SECOND);
        Woven method = async(plan -> {});
        CompletableFuture<Object> source = pending();
        repeat(2, () -> method.start(source));
        Woven.Answer answer = method.start(source);
        rig.advance(SECOND);

        assertBreaker("OPEN 3 failed");
        source.complete("late");
        assertThat(answer.now()).isEqualTo("late");
        assertBreaker("OPEN 3 failed");
    }

    @Test
    void anInjectedDelayComesBeforeTheBodyOrTheInjectedFailure() {
        Woven.Answer slow =
                async(plan -> plan.add(new Injection(100, SECOND, null))).start(done());
        Woven.Answer failing =
                async(plan -> plan.add(new Injection(100, SECOND, () -> down))).start(done());
        Woven.Answer spared =
                async(plan -> plan.add(new Injection(0, SECOND, () -> down))).start(done());

        assertThat(List.of(slow.now(), failing.now(), spared.now())).containsExactly(PENDING, PENDING, "ok");
        rig.advance(SECOND);
        assertThat(List.of(slow.now(), failing.now())).containsExactly("ok", down);
    }

    @Test
    void anAsyncValueInTimeIsPassedOn() {
        CompletableFuture<Object> source = pending();
        List<Woven.Answer> answers =
                List.of(async(interrupts).start(source), async(abandons).start(source));
        source.complete("ok");
        rig.advance(SECOND);

        assertThat(answers).extracting(Woven.Answer::now).containsExactly("ok", "ok");
        assertBreaker("CLOSED 2 ok");
    }

    @Test
    void aValueThatComesDespiteItsCancellationIsClosed() {
        CompletableFuture<Object> source = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean interrupt) {
                return false;
            }
        };
        async(interrupts).start(source);
        rig.advance(SECOND);
        Resource late = new Resource();
        source.complete(Optional.of(late));

        assertThat(late.closed).isTrue();
    }

    @Test
    void aTimeoutEndsAnInjectedDelay() {
        Woven method = async(interrupts.andThen(plan -> plan.add(new Injection(100, RESET_TIMEOUT, null))));
        method.start(done());
        rig.advance(RESET_TIMEOUT);

        assertThat(method.runs).isZero();
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void callsInTimeLeaveNothingForTheTimer() {
        Timeout hour = new Timeout(Duration.ofHours(1), rig.scheduler);
        blocking(plan -> plan.add(hour.interrupting())).call(works);
        async(observing(hour)).start(done());
        rig.advance(SECOND);

        assertThat(rig.pendingAlarms()).isZero();
    }
}
