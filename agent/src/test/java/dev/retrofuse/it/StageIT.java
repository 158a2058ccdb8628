package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** {@code CompletableFuture} and {@code CompletionStage}. */
@UnderAgent
class StageIT {
    final List<CompletableFuture<String>> sources = new CopyOnWriteArrayList<>();

    private CompletableFuture<String> pending() {
        CompletableFuture<String> source = new CompletableFuture<>();
        sources.add(source);
        return source;
    }

    CompletionStage<String> alike(Supplier<CompletionStage<String>> body) {
        return body.get();
    }

    String why(Throwable cause) {
        return cause.getClass().getSimpleName();
    }

    @Test
    @Given("""
            protect:
              - {name: alike, method: TEST#alike, record-exceptions: java.lang.IllegalStateException, fallbacks: [method: why]}
            """)
    void anExceptionIsJudgedAlikeHoweverItArrives() {
        RuntimeException down = new IllegalStateException("down");
        List<Supplier<CompletionStage<String>>> ways = List.of(
                () -> {
                    throw down;
                },
                () -> failedFuture(down),
                () -> CompletableFuture.<String>failedStage(down).thenApply(String::trim));
        ways.forEach(way -> assertThat(alike(way)).isCompletedWithValue("IllegalStateException"));

        CompletionStage<String> error = alike(
                () -> CompletableFuture.<String>failedFuture(new LinkageError()).thenApply(String::trim));
        assertThat(error.handle((value, thrown) -> thrown).toCompletableFuture().join())
                .as("as the app would have seen it")
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(LinkageError.class);
        assertThat(summary("alike")).isEqualTo("CLOSED 3 failed 1 ignored");
    }

    CompletableFuture<String> odd(Supplier<CompletableFuture<String>> body) {
        return body.get();
    }

    CompletableFuture<String> throwing() {
        throw new UnsupportedOperationException("fallback");
    }

    @Test
    @Given("""
            breakers: {odd: {max-concurrent: 1}}
            protect: [{method: TEST#odd, breaker: odd, fallbacks: [method: throwing]}]
            """)
    void aNullValueANullStageAndAThrowingFallbackEachEndTheCallOnce() {
        assertThat(odd(() -> completedFuture(null))).isCompletedWithValue(null);
        assertThat(odd(() -> null)).isNull();
        CompletableFuture<String> failed = odd(this::pending);
        sources.get(0).completeExceptionally(new IOException("primary"));

        assertThatThrownBy(failed::join)
                .cause()
                .hasMessage("fallback")
                .hasSuppressedException(new IOException("primary"));
        assertThat(odd(() -> completedFuture("free"))).isCompletedWithValue("free");
        assertThat(summary("odd")).isEqualTo("CLOSED 3 ok 1 failed");
    }

    CompletableFuture<String> single() {
        return pending();
    }

    @Test
    @Given("""
            breakers: {single: {max-concurrent: 1, max-wait: 1h}}
            protect: [{method: TEST#single, breaker: single}]
            """)
    void cancellingBeforeDuringAndAfterTheValueReleasesExactlyOnce() {
        CompletableFuture<String> running = single();
        CompletableFuture<String> queued = single();
        queued.cancel(true);
        await().until(() -> summary("single").equals("CLOSED 1 ignored"));
        running.cancel(true);
        assertThat(sources).singleElement().matches(CompletableFuture::isCancelled);

        CompletableFuture<String> done = single();
        sources.get(1).complete("value");
        done.cancel(true);
        assertThat(done).isCompletedWithValue("value");
        assertThat(summary("single")).isEqualTo("CLOSED 1 ok 2 ignored");

        List<CompletableFuture<String>> two = List.of(single(), single());
        assertThat(sources).as("one slot, no more and no less").hasSize(3);
        sources.get(2).complete("first");
        await().until(() -> sources.size() == 4);
        sources.get(3).complete("second");
        assertThat(Threads.joinAll(two)).containsExactly("first", "second");
    }

    CompletableFuture<String> rejected() {
        return pending();
    }

    @Test
    @Given("protect: [{name: rejected, method: TEST#rejected, reject-with: java.io.IOException}]")
    void aRejectionArrivesThroughTheFuture() {
        breaker("rejected").forceOpen();

        CompletableFuture<String> result = rejected();

        assertThatThrownBy(result::join)
                .cause()
                .isInstanceOf(IOException.class)
                .hasCauseInstanceOf(CircuitOpenException.class);
        assertThat(sources).isEmpty();
    }

    CompletableFuture<String> hanging() {
        return pending();
    }

    CompletionStage<String> whereAmI() {
        return completedFuture(Thread.currentThread().getName());
    }

    @Test
    @Given(
            "protect: [{method: TEST#hanging, timeout: 50ms, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: whereAmI]}]")
    void timeoutsFireWhileTheCommonPoolIsSaturatedAndNoFallbackRunsOnTheTimer() {
        Semaphore blocked = new Semaphore(0);
        for (int i = 0; i < ForkJoinPool.getCommonPoolParallelism() + 4; i++) {
            ForkJoinPool.commonPool().execute(blocked::acquireUninterruptibly);
        }

        assertThat(hanging().join()).startsWith("retrofuse-worker");

        blocked.release(1000);
        assertThat(sources).hasSize(2).allMatch(CompletableFuture::isCancelled);
        assertThat(summary("StageIT.hanging")).isEqualTo("CLOSED 2 failed");
    }

    CompletableFuture<String> abandoned() {
        return pending();
    }

    @Test
    @Given("""
            breakers: {abandoned: {max-concurrent: 1}}
            protect: [{method: TEST#abandoned, breaker: abandoned, timeout: 50ms, timeout-mode: abandon, fallbacks: [method: why]}]
            """)
    void anAbandonedSourceRunsOnAndKeepsItsSlot() {
        assertThat(abandoned().join()).isEqualTo("CallTimeoutException");
        assertThat(abandoned().join()).isEqualTo("CallRejectedException");

        await().until(() -> !sources.isEmpty());
        assertThat(sources.get(0).complete("late")).isTrue();

        await().until(() -> abandoned().join().equals("CallTimeoutException"));
    }

    CompletableFuture<String> cached(String id) {
        return pending();
    }

    @Test
    @Given("protect: [{method: TEST#cached, idempotency: {key: args}}]")
    void callsShareOneRunAndAFollowerTakesOverFromACancelledLeader() {
        CompletableFuture<String> leader = cached("7");
        List<CompletableFuture<String>> followers = List.of(cached("7"), cached("7"));
        assertThat(sources).hasSize(1);

        leader.cancel(true);
        await().until(() -> sources.size() == 2);
        sources.get(1).complete("value");

        assertThat(Threads.joinAll(followers)).containsOnly("value");
        assertThat(cached("7")).isCompletedWithValue("value");
        assertThat(sources).hasSize(2);
    }

    CompletableFuture<Integer> status(int code) {
        return CompletableFuture.supplyAsync(() -> code);
    }

    @Test
    @Given("""
            breakers: {status: {threshold: 100000}}
            protect:
              - method: TEST#status
                breaker: status
                record-results: {result: 500..599}
                retry: {attempts: 3000, delay: 0}
                fallbacks: [last-good: {key: none}]
            """)
    void aBadResultIsRetriedInConstantStackSpaceAndThenReplaced() {
        assertThat(status(200).join()).isEqualTo(200);
        assertThat(status(503).join()).isEqualTo(200);
        assertThat(summary("status")).isEqualTo("CLOSED 1 ok 3000 failed");
    }

    CompletableFuture<String> led() {
        return pending();
    }

    CompletableFuture<String> slowSpare() {
        return pending();
    }

    @Test
    @Given(
            "protect: [{name: led, method: TEST#led, idempotency: {key: none}, fallbacks: [method: slowSpare, value: last]}]")
    void cancellingALeaderDuringItsFallbacksLeavesTheFollowerItsOwn() {
        CompletableFuture<String> leader = led();
        CompletableFuture<String> follower = led();
        sources.get(0).completeExceptionally(new IOException());

        leader.cancel(true);

        for (int next = 2; next < 4; next++) {
            int index = next;
            await().until(() -> sources.size() > index);
            sources.get(index).completeExceptionally(new IOException());
        }
        assertThat(follower.join()).isEqualTo("last");
    }
}
