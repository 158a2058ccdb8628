package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retrofuse.agent.guard.hedge.Hedge;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import dev.retrofuse.agent.status.Reports;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the status says of a breaker with fixed settings while its calls go badly. */
class OutageReportTest extends GuardFixture {
    private final Reports reports = new Reports(rig.registry);

    @BeforeEach
    void register() {
        rig.registry.add(breaker);
    }

    @Test
    void anOutageKeepsItsStartAndFirstCauseBeyondTwentyTransitions() {
        Woven method = async(plan -> {});
        repeat(3, () -> method.start(failed()));
        JsonNode start = shown("transitions").get(0);

        repeat(66, () -> {
            rig.advance(RESET_TIMEOUT);
            method.start(CompletableFuture.failedFuture(new IOException("later")));
        });

        assertThat(shown("transitions")).hasSize(20).doesNotContain(start);
        assertThat(shown("downSince")).isEqualTo(start.get("time"));
        assertThat(shown("firstCause").asText()).startsWith("threshold: 3").endsWith("IOException: down");

        rig.advance(RESET_TIMEOUT);
        method.start(done());
        assertThat(List.of(shown("downSince"), shown("firstCause"))).allMatch(JsonNode::isNull);

        breaker.forceOpen();
        assertThat(shown("firstCause").asText()).startsWith("forced").doesNotContain("later");
    }

    @Test
    void aProbeHasAnAgeOnlyWhileItRuns() {
        Woven method = async(plan -> {});
        repeat(3, () -> method.start(failed()));
        rig.advance(RESET_TIMEOUT);
        assertThat(shown("probeRunningMillis").isNull()).isTrue();

        CompletableFuture<Object> probe = pending();
        method.start(probe);
        rig.advance(Duration.ofSeconds(9));
        assertThat(shown("probeRunningMillis").asLong()).isEqualTo(9000);

        probe.completeExceptionally(down);
        assertThat(shown("probeRunningMillis").isNull()).isTrue();
    }

    @Test
    void observedRejectionsStayApartAfterASwitchToEnforce() {
        tuning.observed = true;
        Woven observing = async(plan -> plan.observing = true);
        repeat(3 + 5, () -> observing.start(failed()));

        tuning = tuning(settings -> {});
        Woven enforcing = async(plan -> {});
        repeat(2, () -> enforcing.start(failed()));

        assertThat(shown("wouldRejectCalls").asInt()).isEqualTo(5);
        assertThat(shown("rejections")).hasToString("{\"open\":2}");
        assertThat(shown("rejectedCalls").asInt()).isEqualTo(7);
        assertThat(shown("observed").asBoolean()).isFalse();
        assertThat(shown("transitions").at("/0/observed").asBoolean()).isTrue();
    }

    @Test
    void rejectionsAreCountedByReason() {
        tuning.maxConcurrent = 1;
        Woven method = async(plan -> {});
        CompletableFuture<Object> running = pending();
        method.start(running);
        repeat(2, () -> method.start(done()));
        running.complete("ok");

        tuning = tuning(settings -> {});
        limitToTwoCallsASecond();
        Woven limited = async(plan -> {});
        repeat(2 + 3, () -> limited.start(done()));
        rig.advance(SECOND);
        breaker.forceOpen();
        limited.start(done());

        assertThat(shown("rejections")).hasToString("{\"open\":1,\"rate-limit\":3,\"max-concurrent\":2}");
    }

    @Test
    void aClosedBreakerThatRejectsMostCallsIsInTroubleForAMinuteAfterTheLast() {
        limitToTwoCallsASecond();
        Woven method = async(plan -> {});
        repeat(10, () -> method.start(done()));

        reports.endIntervals(6);
        assertThat(shown("trouble").asText()).isEqualTo("rejected 80% of the last 10 calls (rate-limit)");
        reports.endIntervals(1);
        assertThat(shown("trouble").isNull()).isTrue();
    }

    @Test
    void aBreakerThatIsForcedClosedAndFailsIsInTroubleUntilEnoughCallsSucceed() {
        Woven method = async(plan -> {});
        breaker.forceClosed();
        repeat(30, () -> method.start(failed()));
        assertThat(shown("trouble").asText()).isEqualTo("100% of the last 30 calls failed: java.io.IOException: down");

        reports.endIntervals(2);
        repeat(20, () -> method.start(done()));
        assertThat(shown("trouble").isNull()).isTrue();
    }

    @Test
    void occasionalFailuresAreNoTrouble() {
        Woven method = async(plan -> {});
        repeat(2, () -> method.start(failed()));
        assertThat(shown("trouble").isNull()).isTrue();

        repeat(28, () -> method.start(done()));
        method.start(failed());
        assertThat(shown("trouble").isNull()).isTrue();

        method.start(failed());
        assertThat(shown("trouble").asText()).startsWith("13% of the last 32 calls failed");
    }

    @Test
    void anOutageThatIsOverIsNoTrouble() {
        Woven method = async(plan -> {});
        repeat(20, () -> method.start(failed()));
        rig.advance(RESET_TIMEOUT);
        method.start(done());

        assertThat(shown("state").asText()).isEqualTo("CLOSED");
        assertThat(shown("trouble").isNull()).isTrue();
    }

    @Test
    void retriesAreCountedWithoutTheFirstAttempt() {
        assertThat(countsAfterACall(failed(), plan -> plan.add(retry(3, SECOND))))
                .containsExactly(2, 0, 0);
    }

    @Test
    void hedgesAreCounted() {
        Hedge hedge = new Hedge(SECOND, rig.scheduler, new RetryBudget(100, RetryBudget.newBalance()), null);
        assertThat(countsAfterACall(pending(), plan -> plan.add(hedge))).containsExactly(0, 1, 0);
    }

    @Test
    void timeoutsAreCounted() {
        assertThat(countsAfterACall(pending(), plan -> plan.add(interrupting(SECOND))))
                .containsExactly(0, 0, 1);
    }

    private List<Integer> countsAfterACall(CompletableFuture<Object> source, Consumer<Plan> choose) {
        async(choose.andThen(plan -> {
                    plan.rule.configure("enforce", "b", false, List.of());
                    rig.registry.setRules(List.of(plan.rule));
                }))
                .start(source);
        rig.advance(Duration.ofMinutes(1));
        JsonNode rule = reports.status().at("/rules/0");
        return List.of(
                rule.get("retries").asInt(),
                rule.get("hedges").asInt(),
                rule.get("timeouts").asInt());
    }

    private void limitToTwoCallsASecond() {
        tuning.rateCalls = 2;
        tuning.ratePeriodNanos = SECOND.toNanos();
    }

    private JsonNode shown(String field) {
        return reports.breaker("b").get(field);
    }
}
