package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.async.reactor.FluxAdapter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

class StreamTest extends GuardFixture {
    @Test
    void aFluxsDeadlinesAndProbeEndAtItsFirstItem() {
        tuning = tuning(settings -> {
            settings.threshold = 1;
            settings.slowCall = SECOND.multipliedBy(2);
        });
        Woven method = blocking(plan -> {
            plan.adapter = new FluxAdapter();
            plan.add(interrupting(SECOND));
        });
        CompletableFuture<?> silent = subscribe(method, Flux.never());
        rig.advance(SECOND.plus(RESET_TIMEOUT));
        assertThat(silent).isCompletedExceptionally();

        Sinks.Many<String> items = Sinks.many().unicast().onBackpressureBuffer();
        CompletableFuture<?> received = subscribe(method, items.asFlux());
        rig.advance(SECOND.minus(NANO));
        items.tryEmitNext("first").orThrow();
        assertBreaker("CLOSED 1 ok 1 failed");

        rig.advance(Duration.ofMinutes(1));
        items.tryEmitNext("late").orThrow();
        items.tryEmitComplete().orThrow();
        assertThat(received.getNow(null)).isEqualTo(List.of("first", "late"));
        assertBreaker("CLOSED 1 ok 1 failed");
    }

    private static CompletableFuture<?> subscribe(Woven method, Flux<String> source) {
        return ((Flux<?>) method.call(() -> source)).collectList().toFuture();
    }
}
