package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.nio.channels.CompletionHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

@UnderAgent
class CallbackIT {
    static final String REPLY = "callback: {type: TEST$Reply, success: got, failure: failed, cancelled: gaveUp}";

    interface Reply<T> {
        void got(T value);

        void failed(IOException error);

        default void gaveUp() {}

        default void progress(int percent) {}
    }

    record Price(int cents) {}

    final List<Object> heard = new CopyOnWriteArrayList<>();
    final List<Reply<String>> pending = new CopyOnWriteArrayList<>();

    <T> Reply<T> listener() {
        return new Reply<>() {
            @Override
            public void got(T value) {
                heard.add(value);
            }

            @Override
            public void failed(IOException error) {
                heard.add(error);
            }

            @Override
            public void gaveUp() {
                heard.add("cancelled");
            }

            @Override
            public void progress(int percent) {
                heard.add(percent);
            }
        };
    }

    void plain(Reply<String> reply) {
        pending.add(reply);
    }

    @Test
    @Given("protect: [{name: plain, method: TEST#plain, record-results: {result: bad}, " + REPLY + "}]")
    void aCallIsJudgedByWhatItsCallbackHears() {
        IOException down = new IOException("down");
        for (int i = 0; i < 4; i++) {
            plain(listener());
        }
        assertThat(summary("plain")).isEqualTo("CLOSED");

        pending.get(0).progress(50);
        pending.get(0).got("good");
        pending.get(1).got("bad");
        pending.get(2).failed(down);
        pending.get(3).gaveUp();

        assertThat(heard).containsExactly(50, "good", "bad", down, "cancelled");
        assertThat(summary("plain")).isEqualTo("CLOSED 1 ok 2 failed 1 ignored");
        assertThat(problems("plain")).isEmpty();
    }

    void twice(Reply<String> reply) {
        reply.got("first");
        heard.add("between");
        reply.got("second");
    }

    @Test
    @Given("protect: [{name: twice, method: TEST#twice, " + REPLY + "}]")
    void theAppHearsEachCallAsItIsMadeAndTheFirstCounts() {
        twice(listener());

        assertThat(heard).containsExactly("first", "between", "second");
        assertThat(summary("twice")).isEqualTo("CLOSED 1 ok");
    }

    void throwing(Reply<String> reply) {
        pending.add(reply);
    }

    @Test
    @Given("protect: [{name: throwing, method: TEST#throwing, " + REPLY + "}]")
    void whatTheCallbackThrowsReachesTheLibraryAndIsNoFailure() {
        RuntimeException own = new IllegalStateException();
        throwing(new Reply<>() {
            @Override
            public void got(String value) {
                throw own;
            }

            @Override
            public void failed(IOException error) {}
        });

        assertThatThrownBy(() -> pending.get(0).got("good")).isSameAs(own);
        assertThat(summary("throwing")).isEqualTo("CLOSED 1 ok");
    }

    Future<String> both(BiConsumer<String, Throwable> callback, CompletableFuture<String> source) {
        return source.whenComplete(callback);
    }

    @Test
    @Given("protect: [{name: both, method: TEST#both,"
            + " callback: {type: java.util.function.BiConsumer, success: accept, failure: accept}}]")
    void aRejectionReachesTheCallbackAndTheFutureAndTheCallbackMayBeNull() throws Exception {
        assertThat(both(null, CompletableFuture.completedFuture("good")).get()).isEqualTo("good");
        assertThat(both(null, CompletableFuture.failedFuture(new IOException())))
                .isDone();
        breaker("both").forceOpen();

        Future<String> rejected = both((value, error) -> heard.add(error), new CompletableFuture<>());

        assertThat(heard).singleElement().isInstanceOf(CircuitOpenException.class);
        assertThatThrownBy(rejected::get).cause().isInstanceOf(CircuitOpenException.class);
        assertThat(summary("both")).isEqualTo("OPEN 1 ok 1 failed 1 rejected");
    }

    <A> void nio(A attachment, CompletionHandler<String, A> handler) {
        handler.completed("good", attachment);
    }

    @Test
    @Given("protect: [{name: nio, method: TEST#nio,"
            + " callback: {type: java.nio.channels.CompletionHandler, success: completed, failure: failed}}]")
    void aRejectionCarriesTheCallsAttachment() {
        CompletionHandler<String, Integer> handler = new CompletionHandler<>() {
            @Override
            public void completed(String value, Integer attachment) {
                heard.add(value + attachment);
            }

            @Override
            public void failed(Throwable error, Integer attachment) {
                heard.add(error.getClass().getSimpleName() + attachment);
            }
        };
        nio(1, handler);
        breaker("nio").forceOpen();
        nio(2, handler);

        assertThat(heard).containsExactly("good1", "CircuitOpenException2");
    }

    void resent(Reply<String> reply) {
        reply.got("good");
    }

    @Test
    @Given("protect: [{name: resent, method: TEST#resent, " + REPLY + "}]")
    void aCallbackThatSendsAgainWhenItIsRefusedDoesNotOverflowTheStack() {
        resent(listener());
        breaker("resent").forceOpen();
        AtomicInteger refusals = new AtomicInteger();

        resent(new Reply<>() {
            @Override
            public void got(String value) {}

            @Override
            public void failed(IOException error) {
                if (error.getCause() instanceof CircuitOpenException && refusals.incrementAndGet() < 5_000) {
                    resent(this);
                }
            }
        });

        await().untilAsserted(() -> assertThat(refusals).hasValue(5_000));
        assertThat(problems("resent")).isEmpty();
    }

    void retried(Reply<String> reply) {
        pending.add(reply);
        reply.failed(new IOException("down"));
    }

    void replica(Reply<String> reply) {
        new Thread(() -> reply.got("from the replica")).start();
    }

    @Test
    @Given("protect: [{name: retried, method: TEST#retried, retry: {attempts: 2, delay: 1ms},"
            + " fallbacks: [method: replica], " + REPLY + "}]")
    void theAppHearsOnlyTheAnswerThatEndsTheCall() {
        retried(listener());

        await().untilAsserted(() -> assertThat(heard).containsExactly("from the replica"));
        assertThat(summary("retried")).isEqualTo("CLOSED 2 failed");
        assertThat(summary("retried.fallback-1")).isEqualTo("CLOSED 1 ok");
    }

    void priced(Reply<Price> reply) {
        reply.failed(new IOException("down"));
    }

    @Test
    @Given("protect: [{name: priced, method: TEST#priced, fallbacks: [value: {cents: 7}], " + REPLY + "}]")
    void aValueIsBoundToTheCallbacksTypeArgument() {
        priced(listener());

        assertThat(heard).containsExactly(new Price(7));
    }

    Future<AutoCloseable> hanging(Reply<AutoCloseable> reply, CompletableFuture<AutoCloseable> source) {
        heard.add(reply);
        return source;
    }

    @Test
    @Given("protect: [{name: hanging, method: TEST#hanging, timeout: 20ms, " + REPLY + "}]")
    @SuppressWarnings("unchecked")
    void aTimeoutAnswersAndCancelsAndALateResultIsClosed() {
        CompletableFuture<AutoCloseable> source = new CompletableFuture<>();
        AtomicBoolean closed = new AtomicBoolean();

        assertThatThrownBy(hanging(listener(), source)::get).cause().isInstanceOf(CallTimeoutException.class);
        ((Reply<AutoCloseable>) heard.remove(0)).got(() -> closed.set(true));

        assertThat(heard).singleElement().isInstanceOf(IOException.class);
        assertThat(source).isCancelled();
        assertThat(closed).isTrue();
        assertThat(summary("hanging")).isEqualTo("CLOSED 1 failed");
    }

    void abandoned(Reply<String> reply) {
        pending.add(reply);
    }

    @Test
    @Given("protect: [{name: abandoned, method: TEST#abandoned, timeout: 200ms, timeout-mode: abandon, " + REPLY + "}]")
    void theAppHearsNoMoreOfAnAbandonedCall() {
        abandoned(listener());
        await().until(() -> heard.size() == 1 && pending.size() == 1);

        pending.get(0).progress(50);
        pending.get(0).got("late");

        assertThat(heard).singleElement().isInstanceOf(IOException.class);
    }

    Future<String> cancelled(Reply<String> reply, CompletableFuture<String> source) {
        return source;
    }

    @Test
    @Given("protect: [{name: cancelled, method: TEST#cancelled, timeout: 1m, " + REPLY + "}]")
    void cancellingTheFutureReachesTheSourceAndTheCallback() {
        CompletableFuture<String> source = new CompletableFuture<>();

        cancelled(listener(), source).cancel(true);

        assertThat(source).isCancelled();
        assertThat(heard).containsExactly("cancelled");
        assertThat(summary("cancelled")).isEqualTo("CLOSED 1 ignored");
    }

    String handle(Reply<String> reply) {
        reply.got("good");
        return "ticket";
    }

    @Test
    @Given("protect: [{name: handle, method: TEST#handle, " + REPLY + "}]")
    void aMethodThatReturnsSomethingElseIsLeftAloneAndReported() {
        assertThat(handle(listener())).isEqualTo("ticket");

        assertThat(heard).containsExactly("good");
        assertThat(problems("handle")).singleElement().asString().contains("runs unprotected", "java.lang.String");
    }

    void misspelt(Reply<String> reply) {}

    @Test
    @Given(
            "protect: [{name: misspelt, method: TEST#misspelt, callback: {type: TEST$Reply, success: got, failure: faild}}]")
    void aMisspeltMethodIsReported() {
        misspelt(listener());

        assertThat(problems("misspelt")).singleElement().asString().contains("did you mean \"failed\"");
    }
}
