package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Subtypes of {@code CompletionStage}, and methods that declare only a {@code Future}. */
@UnderAgent
class OtherFuturesIT {
    record Price(int cents) {}

    static class PriceFuture extends CompletableFuture<Price> {}

    PriceFuture price(PriceFuture source) {
        return source;
    }

    @Test
    @Given("protect: [{name: price, method: TEST#price, fallbacks: [value: {cents: 7}]}]")
    void aSubclassWithNoStateIsMadeAfreshAndKnowsItsValuesType() {
        PriceFuture source = new PriceFuture();
        PriceFuture result = price(source);

        source.completeExceptionally(new IOException());

        assertThat(result).isCompletedWithValue(new Price(7));
        assertThat(summary("price")).isEqualTo("CLOSED 1 failed");
        assertThat(problems("price")).isEmpty();
    }

    interface Reply<K, V> extends CompletionStage<V>, Future<V> {}

    static class PendingReply extends CompletableFuture<String> implements Reply<Integer, String> {}

    Reply<Integer, String> reply(PendingReply source) {
        return source;
    }

    @Test
    @Given("protect: [{name: reply, method: TEST#reply, fallbacks: [value: spare]}]")
    void anInterfaceWithNoMethodsOfItsOwnIsMadeToo() throws Exception {
        PendingReply failing = new PendingReply();
        PendingReply unwanted = new PendingReply();
        Reply<Integer, String> result = reply(failing);

        failing.completeExceptionally(new IOException());
        reply(unwanted).cancel(true);

        assertThat(result.get()).isEqualTo("spare");
        assertThat(result.thenApply(String::length).toCompletableFuture()).isCompletedWithValue(5);
        assertThat(unwanted).isCancelled();
    }

    static class Request extends CompletableFuture<String> {
        final int id;

        Request(int id) {
            this.id = id;
        }
    }

    Request send(Supplier<Request> body) {
        return body.get();
    }

    @Test
    @Given("""
            breakers: {send: {threshold: 2}}
            protect: [{name: send, method: TEST#send, breaker: send, record-results: {result: bad}}]
            """)
    void aTypeThatCannotBeMadeIsHandedBackAndCountedAndItsRejectionIsThrown() {
        Request failing = new Request(1);
        Request bad = new Request(2);
        assertThat(send(() -> failing)).isSameAs(failing);
        assertThat(send(() -> bad).id).isEqualTo(2);

        failing.completeExceptionally(new IOException());
        bad.complete("bad");

        assertThatThrownBy(() -> send(() -> new Request(3))).isInstanceOf(CircuitOpenException.class);
        assertThat(problems("send")).isEmpty();
    }

    static class Download extends CompletableFuture<AutoCloseable> {
        Download(int id) {}
    }

    Download download() {
        return new Download(1);
    }

    @Test
    @Given("protect: [{name: download, method: TEST#download, timeout: 500ms, timeout-mode: abandon}]")
    void aLateValueIsNotClosedIfTheCallerHoldsItsFuture() {
        AtomicInteger closes = new AtomicInteger();
        Download download = download();
        await().until(() -> summary("download").equals("CLOSED 1 failed"));

        download.complete(closes::incrementAndGet);

        assertThat(download).isCompleted();
        await().during(Duration.ofMillis(200)).until(() -> closes.get() == 0);
    }

    Request post(Supplier<Request> body) {
        return body.get();
    }

    Request queued() {
        return new Request(-1);
    }

    @Test
    @Given("""
            protect:
              - name: post
                method: TEST#post
                retry: {attempts: 2, delay: 1ms}
                hedge: {delay: 1ms}
                idempotency: {key: none}
                fallbacks: [value: spare, method: queued]
            """)
    void forSuchATypeRetryAndFallbacksAnswerOnlyWhatTheMethodThrows() {
        AtomicInteger runs = new AtomicInteger();
        Request late = post(() -> new Request(runs.incrementAndGet()));
        late.completeExceptionally(new IOException());
        await().until(() -> summary("post").equals("CLOSED 1 failed"));

        Request answered = post(() -> {
            throw new IllegalStateException("down " + runs.incrementAndGet());
        });

        assertThat(answered.id).isEqualTo(-1);
        assertThat(runs).hasValue(3);
        assertThat(problems("post"))
                .hasSize(4)
                .allMatch(problem -> problem.contains("which the agent cannot make"))
                .map(problem -> problem.substring(0, problem.indexOf(':')))
                .containsExactlyInAnyOrder("retry", "hedge", "idempotency", "fallback 1");
    }

    Request timed() {
        return new Request(1);
    }

    @Test
    @Given("protect: [{name: timed, method: TEST#timed, timeout: 50ms}]")
    void aTimeoutFailsTheVerySourceThatTheCallerHolds() {
        assertThatThrownBy(() -> timed().get(1, MINUTES)).hasCauseInstanceOf(CallTimeoutException.class);
    }

    static class Tagged extends CompletableFuture<String> {
        String tag = "";
    }

    Tagged tagged(String tag) {
        Tagged source = new Tagged();
        source.tag = tag;
        return source;
    }

    @Test
    @Given("{breakers: {one: {threshold: 1}}, protect: [{method: TEST#tagged, breaker: one}]}")
    void aSubclassWithStateKeepsItAndIsRejectedAsAFailedInstance() {
        Tagged result = tagged("a");
        assertThat(result.tag).isEqualTo("a");
        result.completeExceptionally(new IOException());

        assertThatThrownBy(tagged("b")::join).hasCauseInstanceOf(CircuitOpenException.class);
    }

    Future<String> bare(Future<String> source) {
        return source;
    }

    @Test
    @Given("{breakers: {bare: {threshold: 1}}, protect: [{name: bare, method: TEST#bare, breaker: bare}]}")
    void aFutureThatIsAStageIsFollowedAndStaysTheSameObject() {
        PendingReply source = new PendingReply();
        assertThat(bare(source)).isSameAs(source);

        source.completeExceptionally(new IOException());

        assertThatThrownBy(bare(source)::get).hasCauseInstanceOf(CircuitOpenException.class);
        assertThat(problems("bare")).isEmpty();
    }

    Future<String> any(Supplier<Future<String>> body) {
        return body.get();
    }

    final FutureTask<String> spare = new FutureTask<>(() -> "spare");

    Future<String> spare() {
        return spare;
    }

    @Test
    @Given("protect: [{name: any, method: TEST#any, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: spare]}]")
    void anyOtherFutureReachesTheCallerUntouchedEvenAfterARetrysDelay() {
        FutureTask<String> task = new FutureTask<>(() -> "done");
        AtomicInteger runs = new AtomicInteger();

        assertThat(any(() -> task)).isSameAs(task);
        assertThat(any(() -> runs.incrementAndGet() == 1 ? down() : task)).isSameAs(task);
        assertThat(any(OtherFuturesIT::down)).isSameAs(spare);

        assertThat(problems("any"))
                .singleElement()
                .asString()
                .contains("java.util.concurrent.FutureTask, an async type that is not followed");
        assertThat(any(() -> completedFuture("stage"))).isDone();
        assertThat(any(() -> task)).isSameAs(task);
    }

    Future<String> mixed(Future<String> source) {
        return source;
    }

    @Test
    @Given("protect: [{method: TEST#mixed, fallbacks: [method: spare]}]")
    void aPlainFutureCanAnswerForAStageThatFailsLater() throws Exception {
        CompletableFuture<String> source = new CompletableFuture<>();
        Future<String> result = mixed(source);

        source.completeExceptionally(new IOException());
        assertThat(result).isNotDone();
        spare.run();

        assertThat(result.get(1, MINUTES)).isEqualTo("spare");
    }

    RunnableFuture<String> unsupported() {
        return spare;
    }

    @Test
    @Given("protect: [{name: unsupported, method: TEST#unsupported}]")
    void anotherAsyncTypeIsWarnedOf() {
        assertThat(unsupported()).isSameAs(spare);
        assertThat(problems("unsupported")).singleElement().asString().contains("an async type that is not followed");
    }

    private static Future<String> down() {
        throw new IllegalStateException("down");
    }
}
