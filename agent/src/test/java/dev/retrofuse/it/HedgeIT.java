package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

@UnderAgent
class HedgeIT {
    final AtomicInteger runs = new AtomicInteger();
    final AtomicInteger cancels = new AtomicInteger();

    CompletableFuture<String> stage(CompletableFuture<String> hanging) {
        return runs.incrementAndGet() == 1 ? hanging : CompletableFuture.completedFuture("second");
    }

    @Test
    @Given("protect: [{name: stage, method: TEST#stage, hedge: {delay: 10ms}}]")
    void aSecondAttemptAnswersForAFutureThatHangs() {
        CompletableFuture<String> hanging = new CompletableFuture<>();

        assertThat(stage(hanging).join()).isEqualTo("second");
        await().untilAsserted(() -> assertThat(summary("stage")).isEqualTo("CLOSED 1 ok 1 ignored"));
        assertThat(hanging).isCancelled();
    }

    Mono<String> mono() {
        return runs.incrementAndGet() == 1
                ? Mono.<String>never().doOnCancel(cancels::incrementAndGet)
                : Mono.deferContextual(context -> Mono.just("second for " + context.get("tenant")));
    }

    @Test
    @Given("protect: [{name: mono, method: TEST#mono, hedge: {delay: 10ms, budget: 50%}}]")
    void andForAMonoWithItsSubscribersContext() {
        assertThat(mono().contextWrite(Context.of("tenant", "acme")).block()).isEqualTo("second for acme");
        await().untilAsserted(() -> assertThat(summary("mono")).isEqualTo("CLOSED 1 ok 1 ignored"));
        assertThat(cancels).hasValue(1);
    }

    String blocking() {
        return "once";
    }

    @Test
    @Given("protect: [{name: blocking, method: TEST#blocking, hedge: {delay: 10ms}}]")
    void onABlockingMethodItIsAProblemAndTheRestOfTheRuleWorks() {
        assertThat(blocking()).isEqualTo("once");
        assertThat(problems("blocking")).singleElement().asString().contains("hedge: ", "blocks");
        assertThat(summary("blocking")).isEqualTo("CLOSED 1 ok");
    }
}
