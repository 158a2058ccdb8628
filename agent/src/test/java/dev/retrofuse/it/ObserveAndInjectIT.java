package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

@UnderAgent
class ObserveAndInjectIT {
    final AtomicInteger runs = new AtomicInteger();

    Object watched(Callable<Object> body) throws Exception {
        runs.incrementAndGet();
        return body.call();
    }

    @Test
    @Given("""
            breakers: {watched: {threshold: 2}}
            protect:
              - method: TEST#watched
                mode: observe
                breaker: watched
                retry: {delay: 0}
                idempotency: {key: none}
                inject: {rate: 100%}
                fallbacks: [method: missing, value: fallback]
            """)
    void everyCallRunsOnceUntouchedAndTheBreakerCountsAsIfEnforcing() throws Exception {
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> watched(BreakerIT::down))
                    .hasMessage("down")
                    .hasNoSuppressedExceptions();
        }
        assertThat(watched(() -> "well")).isEqualTo("well");

        assertThat(runs).hasValue(4);
        assertThat(summary("watched")).isEqualTo("OPEN 2 failed 2 rejected");
        assertThat(Seen.problems("ObserveAndInjectIT.watched"))
                .singleElement()
                .asString()
                .contains("no method missing");
    }

    boolean late() {
        await().until(() -> summary("ObserveAndInjectIT.late").equals("CLOSED 1 failed"));
        return Thread.interrupted();
    }

    @Test
    @Given("protect: [{method: TEST#late, mode: observe, timeout: 20ms}]")
    void anObservedTimeoutIsCountedAndInterruptsNothing() {
        assertThat(late()).isFalse();
    }

    CompletableFuture<String> stage(CompletableFuture<String> source) {
        return source;
    }

    Mono<Integer> mono() {
        return Mono.just(runs.incrementAndGet());
    }

    @Test
    @Given("""
            breakers: {async: {max-concurrent: 1}}
            protect:
              - {method: TEST#stage, mode: observe, breaker: async}
              - {method: TEST#mono, mode: observe, breaker: async}
            """)
    void observedAsyncMethodsRunWhenTheyAreCalledAndKeepTheirOwnFuture() {
        CompletableFuture<String> source = new CompletableFuture<>();
        assertThat(stage(source)).isSameAs(source);
        Mono<Integer> mono = mono();
        assertThat(runs).hasValue(1);

        assertThat(mono.block()).isEqualTo(1);
        source.completeExceptionally(new IOException());
        assertThat(mono.block()).isEqualTo(1);

        assertThat(summary("async")).isEqualTo("CLOSED 1 ok 1 failed 1 rejected");
    }

    String sabotaged() throws IOException {
        return "run " + runs.incrementAndGet();
    }

    @Test
    @Given(
            "protect: [{name: sabotaged, method: TEST#sabotaged, inject: {rate: 30%, exception: java.io.IOException}, fallbacks: [value: x]}]")
    void injectFailsAShareOfTheCallsAndSaysSoLoudly() throws IOException {
        Seen.breaker("sabotaged").forceClosed();

        for (int i = 0; i < 10_000; i++) {
            sabotaged();
        }

        // Ten standard deviations either way.
        assertThat(runs).hasValueBetween(6540, 7460);
        assertThat(Seen.breaker("sabotaged").snapshot().failedCalls()).isEqualTo(10_000 - runs.get());
        assertThat(Seen.log()).contains("WARN rule sabotaged is INJECTING FAULTS");
        assertThat(Seen.attribute("type=Rule,name=sabotaged", "Injecting")).isEqualTo(true);
    }

    int delayed() {
        return runs.incrementAndGet();
    }

    CompletableFuture<Integer> delayedAsync() {
        return CompletableFuture.completedFuture(runs.incrementAndGet());
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#delayed, inject: {delay: 1h}, timeout: 20ms, fallbacks: [value: -1]}
              - {method: TEST#delayedAsync, inject: {delay: 1h}, timeout: 20ms, fallbacks: [value: -1]}
            """)
    void anInjectedDelayRehearsesATimeout() {
        assertThat(List.of(delayed(), delayedAsync().join())).containsOnly(-1);
        assertThat(runs).hasValue(0);
    }
}
