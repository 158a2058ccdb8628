package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import io.micrometer.context.ContextRegistry;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** With its breaker closed, an async method behaves as it does without the agent. */
@UnderAgent
class SameAsyncCallIT {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    final AtomicInteger runs = new AtomicInteger();

    Mono<String> whoAmI(String id) {
        runs.incrementAndGet();
        return Mono.justOrEmpty(USER.get());
    }

    Flux<String> whoAreWe() {
        return Flux.just(USER.get());
    }

    @Test
    @Given("""
            breakers: {who: {max-concurrent: 1, rate-limit: 3/1h, slow-call: 1h}}
            protect:
              - {method: TEST#whoAmI, breaker: who, timeout: 1h, retry: {attempts: 2}, idempotency: {key: args}}
              - {method: TEST#whoAreWe, breaker: who}
            """)
    void theBodyRunsOnTheCallersThreadAtOnceUnlessTheCallIsADuplicateOrRejected() {
        USER.set("ada");
        Mono<String> first = whoAmI("a");
        Mono<String> duplicate = whoAmI("a");
        Flux<String> many = whoAreWe();
        USER.remove();

        assertThat(runs).hasValue(1);
        assertThat(summary("who")).isEqualTo("CLOSED");
        assertThat(first.subscribeOn(Schedulers.parallel()).block()).isEqualTo("ada");
        assertThat(duplicate.block()).isEqualTo("ada");
        assertThat(many.blockLast()).isEqualTo("ada");
        breaker("who").forceOpen();
        assertThatThrownBy(whoAmI("b")::block).isInstanceOf(CircuitOpenException.class);
        assertThat(runs).hasValue(1);
        assertThat(summary("who")).isEqualTo("OPEN 2 ok 1 rejected");
    }

    Mono<String> checksArguments() {
        throw new IllegalArgumentException("no id");
    }

    @Test
    @Given("protect: [{name: checks, method: TEST#checksArguments}]")
    void whatTheBodyThrowsIsThrownWhenNothingCouldAnswerForIt() {
        assertThatThrownBy(this::checksArguments).hasMessage("no id");
        assertThat(summary("checks")).isEqualTo("CLOSED 1 failed");
    }

    Mono<String> blocksFirst() throws InterruptedException {
        new CountDownLatch(1).await();
        return Mono.just("never");
    }

    @Test
    @Given("protect: [{name: blocks, method: TEST#blocksFirst, timeout: 50ms, fallbacks: [value: spare]}]")
    void aBodyThatBlocksBeforeItReturnsItsPublisherStillTimesOut() throws Exception {
        assertThat(blocksFirst().block()).isEqualTo("spare");
        assertThat(summary("blocks")).isEqualTo("CLOSED 1 failed");
    }

    Mono<String> constant(Mono<String> source) {
        return source;
    }

    @Test
    @Given("protect: [{name: constant, method: TEST#constant}]")
    void aMonoThatAnswersAtOnceCanBeBlockedOnWhereBlockingIsForbidden() {
        Mono<String> both = Mono.fromCallable(() -> {
            assertThatThrownBy(constant(Mono.error(new IllegalStateException("own")))::block)
                    .hasMessage("own");
            return constant(Mono.just("now")).block();
        });

        assertThat(both.subscribeOn(Schedulers.parallel()).block()).isEqualTo("now");
        assertThat(summary("constant")).isEqualTo("CLOSED 1 ok 1 failed");
    }

    Mono<String> replaced(Mono<String> source) {
        return source;
    }

    @Test
    @Given("""
            protect:
              - method: TEST#replaced
                timeout: 100ms
                timeout-mode: abandon
                record-results: {result: bad}
                fallbacks: [value: spare]
            """)
    void aValueThatNobodyGetsReachesTheDiscardHook() {
        List<String> discarded = new CopyOnWriteArrayList<>();
        Sinks.One<String> late = Sinks.one();

        for (Mono<String> source : List.of(Mono.just("bad"), late.asMono())) {
            assertThat(replaced(source)
                            .doOnDiscard(String.class, discarded::add)
                            .block())
                    .isEqualTo("spare");
        }
        late.tryEmitValue("late").orThrow();

        await().untilAsserted(() -> assertThat(discarded).containsExactlyInAnyOrder("bad", "late"));
    }

    Mono<String> traced(List<String> seen) {
        seen.add(USER.get());
        return Mono.error(new IllegalStateException("down"));
    }

    String tracedSpare(List<String> seen) {
        return "spare for " + USER.get();
    }

    @Test
    @Given("protect: [{method: TEST#traced, retry: {attempts: 2, delay: 5ms}, fallbacks: [method: tracedSpare]}]")
    void retriesAndFallbacksOnOtherThreadsGetThePropagatedThreadLocals() {
        List<String> seen = new CopyOnWriteArrayList<>();
        ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
        Hooks.enableAutomaticContextPropagation();
        USER.set("ada");
        try {
            assertThat(traced(seen).block()).isEqualTo("spare for ada");
        } finally {
            USER.remove();
            Hooks.disableAutomaticContextPropagation();
        }

        assertThat(seen).containsExactly("ada", "ada");
    }

    CompletionStage<String> stage(Supplier<CompletionStage<String>> body) {
        return body.get();
    }

    @Test
    @Given("protect: [{name: stage, method: TEST#stage}]")
    void aFinishedStageIsHandedOnAndWhatTheCallerDoesToAnotherReachesItsSource() {
        CompletionStage<String> finished = CompletableFuture.completedStage("done");
        CompletableFuture<String> answered = new CompletableFuture<>();
        CompletableFuture<String> timedOut = new CompletableFuture<>();
        CompletableFuture<String> behindMinimal = new CompletableFuture<>();

        assertThat(stage(() -> finished) == finished).isTrue();
        stage(() -> answered).toCompletableFuture().complete("own");
        stage(() -> timedOut).toCompletableFuture().completeExceptionally(new TimeoutException());
        CompletionStage<String> minimal = stage(behindMinimal::minimalCompletionStage);
        minimal.toCompletableFuture().cancel(true);
        behindMinimal.complete("later");

        assertThat(answered).isCompletedWithValue("own");
        assertThatThrownBy(timedOut::join).hasCauseInstanceOf(TimeoutException.class);
        assertThat(minimal.toCompletableFuture()).isCompletedWithValue("later");
        assertThat(summary("stage")).isEqualTo("CLOSED 2 ok 2 ignored");
    }

    CompletableFuture<HttpResponse<String>> get(int port) {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
        return HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofString());
    }

    @Test
    @Given("protect: [{name: get, method: TEST#get}]")
    void cancellingAFutureDerivedFromTheHttpClientsEndsTheRequest() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<String> body = get(server.getLocalPort()).thenApply(HttpResponse::body);
            try (Socket request = server.accept()) {
                request.setSoTimeout(30_000);
                assertThat(request.getInputStream().read()).isEqualTo('G');
                body.cancel(true);

                assertThat(request.getInputStream().readAllBytes())
                        .as("up to its close")
                        .isNotEmpty();
            }
        }
        await().untilAsserted(() -> assertThat(summary("get")).isEqualTo("CLOSED 1 ignored"));
    }
}
