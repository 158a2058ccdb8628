package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.hedge.Hedge;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HedgeTest extends GuardFixture {
    private final List<CompletableFuture<Object>> attempts = new ArrayList<>();
    private final List<String> events = new ArrayList<>();

    private Consumer<Plan> hedged(double percent) {
        rig.listeners.add(event -> events.add(event.kind.toString()));
        return plan ->
                plan.add(new Hedge(SECOND, rig.scheduler, new RetryBudget(percent, RetryBudget.newBalance()), null));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The body returns it as an Object.
    private Woven.Answer call(Woven method) {
        return new Woven.Answer((CompletableFuture<?>) method.call(() -> {
            attempts.add(pending());
            return attempts.get(attempts.size() - 1);
        }));
    }

    @Test
    void aCallThatEndsInTimeHasOneAttempt() {
        Woven.Answer answer = call(async(hedged(100)));
        rig.advance(SECOND.minus(NANO));
        attempts.get(0).completeExceptionally(down);
        rig.advance(RESET_TIMEOUT);

        assertThat(answer.now()).isSameAs(down);
        assertThat(attempts).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theFirstSuccessAnswersAndTheLoserIsCancelledAndIgnored(int winner) {
        Woven.Answer answer = call(async(hedged(100)));
        rig.advance(RESET_TIMEOUT);
        attempts.get(winner).complete("won");

        assertThat(answer.now()).isEqualTo("won");
        assertThat(attempts).hasSize(2);
        assertThat(attempts.get(1 - winner)).isCancelled();
        assertThat(events).containsExactly("hedged");
        assertBreaker("CLOSED 1 ok 1 ignored");
    }

    @Test
    void aFailureWaitsForTheOtherAttemptAndItsResultIsClosed() {
        Resource bad = new Resource();
        Woven.Answer answer = call(async(hedged(100)
                .andThen(plan -> plan.classifier =
                        new OutcomeClassifier(null, null, (self, arguments, result) -> result == bad ? "bad" : null))));
        rig.advance(SECOND);
        attempts.get(0).complete(bad);
        assertThat(answer.now()).isEqualTo(PENDING);
        attempts.get(1).complete("second");

        assertThat(answer.now()).isEqualTo("second");
        assertThat(bad.closed).isTrue();
        assertBreaker("CLOSED 1 ok 1 failed");
    }

    @Test
    void whenBothFailTheFallbacksFollow() {
        Woven.Answer answer =
                call(async(hedged(100).andThen(plan -> plan.fallback(counts(), Fallback.value(() -> "spare")))));
        rig.advance(SECOND);
        attempts.forEach(attempt -> attempt.completeExceptionally(down));

        assertThat(answer.now()).isEqualTo("spare");
        assertThat(events).containsExactly("hedged", "fell back");
        assertBreaker("CLOSED 2 failed");
    }

    @Test
    void itNeedsAFreeSlotAndIsNoRejectionWithoutOne() {
        tuning.maxConcurrent = 1;
        tuning.maxWaitNanos = RESET_TIMEOUT.toNanos();
        Woven.Answer answer = call(async(hedged(100)));
        rig.advance(SECOND);
        attempts.get(0).completeExceptionally(down);

        assertThat(answer.now()).isSameAs(down);
        assertThat(attempts).hasSize(1);
        assertThat(events).isEmpty();
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void aProbeIsNeverHedged() {
        Woven method = async(hedged(100));
        breaker.openForFleet("2 votes");
        rig.advance(RESET_TIMEOUT);
        call(method);
        breaker.reset();
        rig.advance(SECOND);

        assertThat(attempts).hasSize(1);
    }

    @Test
    void theBudgetKeepsHedgesToAShareOfTheCalls() {
        Woven method = async(hedged(10));
        repeat(101, () -> {
            call(method);
            rig.advance(SECOND);
        });

        assertThat(attempts).hasSize(101 + 11);
    }

    @Test
    void cancellingTheCallCancelsBothAttempts() {
        Woven.Answer answer = call(async(hedged(100)));
        rig.advance(SECOND);
        answer.cancel();

        assertThat(attempts).hasSize(2).allMatch(CompletableFuture::isCancelled);
        assertBreaker("CLOSED 2 ignored");
    }
}
