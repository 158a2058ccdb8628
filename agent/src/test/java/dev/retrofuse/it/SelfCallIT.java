package dev.retrofuse.it;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A method that calls itself again with its own idempotency key, where the call's scope does not reach. */
@UnderAgent
class SelfCallIT {
    final AtomicInteger runs = new AtomicInteger();
    final CompletableFuture<String> response = new CompletableFuture<>();

    CompletableFuture<String> fromLambda(String id) {
        return runs.incrementAndGet() == 1 ? response.thenCompose(status -> fromLambda(id)) : completedFuture("sent");
    }

    @Test
    @Given("protect: [{method: TEST#fromLambda, idempotency: {key: args}}]")
    void inItsOwnContinuationItRuns() {
        CompletableFuture<String> first = fromLambda("7");
        CompletableFuture<String> duplicate = fromLambda("7");
        response.complete("503");

        assertThat(first.join()).isEqualTo("sent");
        assertThat(duplicate.join()).isEqualTo("sent");
        assertThat(runs).hasValue(2);
    }

    CompletableFuture<String> throughHelper(String id) {
        return runs.incrementAndGet() == 1 ? sendAgain(id) : completedFuture("sent");
    }

    CompletableFuture<String> sendAgain(String id) {
        return response.thenCompose(status -> throughHelper(id));
    }

    @Test
    @Given("protect: [{method: TEST#throughHelper, idempotency: {key: args}}]")
    void andAlsoWhereOnlyTheFuturesShowThatTheFirstCallWaitsForIt() {
        CompletableFuture<String> first = throughHelper("7");
        response.complete("503");

        assertThat(first.join()).isEqualTo("sent");
        assertThat(runs).hasValue(2);
    }

    String blocking(String id) {
        return runs.incrementAndGet() == 1
                ? CompletableFuture.supplyAsync(() -> blocking(id)).join()
                : "sent";
    }

    @Test
    @Given("protect: [{method: TEST#blocking, idempotency: {key: args}}]")
    void soDoesABlockingOneOnAnExecutor() {
        assertThat(blocking("7")).isEqualTo("sent");
        assertThat(runs).hasValue(2);
    }
}
