package dev.retrofuse.agent.guard;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.internal.Transition;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** What observers learn from a breaker. */
class BreakerViewTest extends GuardFixture {
    @Test
    void transitionsAreAnnouncedAndTheLatestTwentyKept() throws InterruptedException {
        BlockingQueue<Transition> heard = new LinkedBlockingQueue<>();
        rig.registry.addObserver(heard::add);
        breaker.openForFleet("2 votes");
        assertThat(heard.poll(60, SECONDS)).asString().contains("2 votes");

        repeat(10, () -> {
            breaker.reset();
            breaker.forceOpen();
        });

        assertThat(breaker.isForced()).isTrue();
        assertThat(breaker.history().transitions().recent)
                .hasSize(20)
                .noneMatch(moved -> moved.transition.toString().contains("votes"));
    }

    @Test
    void anObservedBreakerMeasuresCallsThatItWouldHaveRejectedToo() {
        tuning.observed = true;
        Woven method = async(plan -> plan.observing = true);
        CompletableFuture<Object> source = pending();
        repeat(2, () -> method.start(source));
        assertThat(breaker.observations().peakConcurrency()).isEqualTo(2);
        breaker.forceOpen();
        method.start(source);
        assertThat(breaker.observations().peakConcurrency()).isEqualTo(3);
        breaker.reset();
        method.start(source);

        rig.advance(SECOND);
        source.completeExceptionally(down);

        assertThat(breaker.isObserved()).isTrue();
        assertThat(breaker.observations().peakConcurrency()).isEqualTo(4);
        assertThat(breaker.observations().longestFailureStreak()).isEqualTo(4);
        assertThat(breaker.observations().latency(0.5)).isBetween(SECOND.dividedBy(2), SECOND.multipliedBy(2));
    }
}
