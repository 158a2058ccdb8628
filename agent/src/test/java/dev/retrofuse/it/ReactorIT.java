package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@UnderAgent
class ReactorIT {
    final AtomicInteger runs = new AtomicInteger();
    final AtomicInteger cancels = new AtomicInteger();

    Mono<String> lazy() {
        return Mono.fromSupplier(() -> "run " + runs.incrementAndGet());
    }

    @Test
    @Given("""
            breakers: {lazy: {max-concurrent: 1}}
            protect: [{method: TEST#lazy, breaker: lazy}]
            """)
    void anUnsubscribedMonoHoldsNoPermitAndTwoSubscriptionsCountTwice() {
        Mono<String> unused = lazy();
        Mono<String> used = lazy();

        assertThat(List.of(used.block(), used.block())).containsExactly("run 1", "run 2");
        assertThat(summary("lazy")).isEqualTo("CLOSED 2 ok");

        breaker("lazy").forceOpen();
        assertThatThrownBy(unused::block).isInstanceOf(CircuitOpenException.class);
        assertThat(runs).hasValue(2);
    }

    Mono<String> mono(Supplier<Mono<String>> body) {
        runs.incrementAndGet();
        return body.get();
    }

    Mono<String> tenant() {
        return Mono.deferContextual(context -> Mono.just("fallback for " + context.get("tenant")));
    }

    @Test
    @Given(
            "protect: [{name: mono, method: TEST#mono, timeout: 1m, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: tenant]}]")
    void errorsAreRetriedAndFallBackWithTheSubscribersContext() {
        breaker("mono").forceClosed();
        List<Supplier<Mono<String>>> failures = List.of(() -> Mono.error(new IOException()), FallbackFormsIT::down);

        for (Supplier<Mono<String>> failure : failures) {
            assertThat(mono(failure)
                            .contextWrite(context -> context.put("tenant", "acme"))
                            .block())
                    .isEqualTo("fallback for acme");
        }

        assertThat(runs).hasValue(4);
        assertThat(mono(Mono::empty).block()).isNull();
        assertThat(mono(() -> null)).isNull();
        assertThat(summary("mono")).isEqualTo("CLOSED 2 ok 4 failed");
    }

    Mono<String> silent() {
        return Mono.<String>never().doOnCancel(cancels::incrementAndGet);
    }

    @Test
    @Given(
            "protect: [{name: silent, method: TEST#silent, timeout: 50ms, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: tenant]}]")
    void soAreTimeoutsWhichCancelTheSource() {
        assertThat(silent().contextWrite(context -> context.put("tenant", "acme"))
                        .block())
                .isEqualTo("fallback for acme");

        await().until(() -> cancels.get() == 2);
        assertThat(summary("silent")).isEqualTo("CLOSED 2 failed");
    }

    Mono<String> cancelled(Mono<String> source) {
        return source.doOnCancel(cancels::incrementAndGet);
    }

    @Test
    @Given("""
            breakers: {cancelled: {max-concurrent: 1}}
            protect: [{method: TEST#cancelled, breaker: cancelled, fallbacks: [value: refused]}]
            """)
    void cancellingReachesTheSourceAndFreesThePermit() {
        Disposable subscription = cancelled(Mono.never()).subscribe();
        assertThat(cancelled(Mono.just("ran")).block()).isEqualTo("refused");

        subscription.dispose();

        assertThat(cancels).hasValue(1);
        assertThat(cancelled(Mono.just("ran")).flux().take(1).blockFirst()).isEqualTo("ran");
        assertThat(summary("cancelled")).isEqualTo("CLOSED 1 ok 1 ignored 1 rejected");
    }

    Mono<Integer> countdown(int from) {
        return from == 0
                ? Mono.just(0)
                : Mono.just(from)
                        .publishOn(Schedulers.parallel())
                        .flatMap(n -> countdown(n - 1).and(sibling()).thenReturn(n));
    }

    Mono<String> sibling() {
        return Mono.just("sibling");
    }

    @Test
    @Given("""
            breakers: {nested: {max-concurrent: 1}}
            protect: [{method: TEST#countdown, breaker: nested}, {method: TEST#sibling, breaker: nested}]
            """)
    void oneCallCountsOnceAcrossTheThreadsOfASubscription() {
        assertThat(countdown(3).block()).isEqualTo(3);
        assertThat(summary("nested")).isEqualTo("CLOSED 1 ok");
    }

    Flux<Integer> flux(Flux<Integer> source) {
        runs.incrementAndGet();
        return source;
    }

    @Test
    @Given("protect: [{name: flux, method: TEST#flux, retry: {attempts: 2, delay: 0}, fallbacks: [value: [8, 9]]}]")
    void aFluxThatHasEmittedIsNeverRetriedOrReplaced() {
        Flux<Integer> broken = Flux.error(new IllegalStateException("down"));

        assertThat(flux(broken).collectList().block()).containsExactly(8, 9);
        assertThat(runs).hasValue(2);

        assertThat(flux(Flux.just(1).concatWith(broken))
                        .onErrorReturn(-1)
                        .collectList()
                        .block())
                .containsExactly(1, -1);
        assertThat(runs).hasValue(3);
        assertThat(summary("flux")).isEqualTo("CLOSED 3 failed");
    }

    Flux<Integer> endless(AtomicLong requested) {
        return Flux.range(0, Integer.MAX_VALUE)
                .doOnRequest(requested::addAndGet)
                .doOnCancel(cancels::incrementAndGet);
    }

    @Test
    @Given("protect: [method: TEST#endless]")
    void backpressureReachesTheSourceAndCancellingAfterAnItemIsASuccess() {
        AtomicLong requested = new AtomicLong();

        assertThat(endless(requested).take(3).collectList().block()).containsExactly(0, 1, 2);

        assertThat(requested).hasValue(3);
        assertThat(cancels).hasValue(1);
        assertThat(summary("ReactorIT.endless")).isEqualTo("CLOSED 1 ok");
    }

    Flux<String> feed(Flux<String> source) {
        return source;
    }

    @Test
    @Given("protect: [{method: TEST#feed, timeout: 50ms}]")
    void aFluxThatGivesNoItemTimesOut() {
        assertThatThrownBy(feed(Flux.never())::blockLast).isInstanceOf(CallTimeoutException.class);
    }

    Mono<String> remembered(String id) {
        return Mono.fromSupplier(() -> "run " + runs.incrementAndGet());
    }

    @Test
    @Given("protect: [{method: TEST#remembered, idempotency: {key: args}}]")
    void theCompletedValueOfAMonoIsKept() {
        assertThat(Stream.of("a", "a", "b").map(id -> remembered(id).block()))
                .containsExactly("run 1", "run 1", "run 2");
    }

    Mono<String> interrupted(CountDownLatch never) {
        return Mono.fromCallable(() -> {
            never.await();
            return "late";
        });
    }

    Mono<String> abandoned(Semaphore never) {
        return Mono.fromRunnable(never::acquireUninterruptibly);
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#interrupted, timeout: 50ms, fallbacks: [value: fallback]}
              - {method: TEST#abandoned, timeout: 50ms, timeout-mode: abandon, fallbacks: [value: fallback]}
            """)
    void aTimeoutFreesTheSubscriberOfASourceThatBlocks() {
        assertThat(interrupted(new CountDownLatch(1)).block()).isEqualTo("fallback");
        assertThat(abandoned(new Semaphore(0)).block()).isEqualTo("fallback");
    }

    Flux<String> rows() {
        return Flux.defer(() -> Flux.just(row()));
    }

    String row() {
        return "row";
    }

    @Test
    @Given("""
            breakers: {rows: {max-concurrent: 1}}
            protect: [{method: TEST#rows, breaker: rows}, {method: TEST#row, breaker: rows, fallbacks: [value: refused]}]
            """)
    void aFluxSharesItsPermitWithItsSourceButNotWithItsSubscriber() {
        assertThat(rows().map(first -> first + ", " + row()).blockLast()).isEqualTo("row, refused");
    }
}
