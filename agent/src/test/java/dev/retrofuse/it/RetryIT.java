package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@UnderAgent
class RetryIT {
    final List<String> ran = new ArrayList<>();

    String down(String what) throws IOException {
        ran.add(what);
        throw new IOException("attempt " + ran.size());
    }

    String thrice(String id) throws IOException {
        String original = id;
        id = "changed";
        return down(original) + id;
    }

    String spare(String id) {
        ran.add("fallback");
        return "spare " + id;
    }

    @Test
    @Given("protect: [{method: TEST#thrice, retry: {delay: 1ms}, fallbacks: [method: spare]}]")
    void threeAttemptsAreThreeRunsWithTheOriginalArgumentsAndThenOneFallback() throws IOException {
        assertThat(thrice("7")).isEqualTo("spare 7");

        assertThat(ran).containsExactly("7", "7", "7", "fallback");
        assertThat(summary("RetryIT.thrice")).isEqualTo("CLOSED 3 failed");
    }

    String opening() throws IOException {
        return down("body");
    }

    @Test
    @Given("""
            breakers: {opening: {threshold: 1, reset-timeout: 1h}}
            protect: [{method: TEST#opening, breaker: opening, retry: {delay: 1h}}]
            """)
    void anOpenBreakerMeansNoRunAndNoWait() {
        assertThatThrownBy(this::opening).hasMessage("attempt 1");
        assertThatThrownBy(this::opening).isInstanceOf(CircuitOpenException.class);

        assertThat(ran).hasSize(1);
    }

    String endless() throws IOException {
        return down("body");
    }

    @Test
    @Given(
            "protect: [{name: endless, method: TEST#endless, retry: {attempts: 10000, delay: 0.01ms, max-delay: 0.02ms}}]")
    void tenThousandAttemptsStayWithinTheCapTheStackAndTheSuppressedList() {
        breaker("endless").forceClosed();

        Throwable thrown = catchThrowable(this::endless);

        assertThat(thrown).hasMessage("attempt 10000");
        assertThat(thrown.getSuppressed()).hasSize(16);
    }

    String budgeted() throws IOException {
        return down("body");
    }

    @Test
    @Given(
            "protect: [{name: budgeted, method: TEST#budgeted, retry: {delay: 0, budget: 20%}, fallbacks: [value: none]}]")
    void theBudgetHoldsInAFullOutage() throws IOException {
        breaker("budgeted").forceClosed();

        for (int i = 0; i < 1000; i++) {
            budgeted();
        }

        assertThat(ran.size() - 1000).isBetween(200, 202);
    }

    String interrupted() throws IOException {
        return down("body");
    }

    @Test
    @Given("protect: [{method: TEST#interrupted, retry: {delay: 1h}, fallbacks: [value: none]}]")
    void anInterruptStopsItAtOnceAndStaysSet() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Object> interrupter = Threads.start(() -> {
            await().until(() -> summary("RetryIT.interrupted").equals("CLOSED 1 failed"));
            caller.interrupt();
            return "sent";
        });

        assertThatThrownBy(this::interrupted).hasMessage("attempt 1");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(interrupter.join()).isEqualTo("sent");
    }

    class Base {
        String load() throws IOException {
            return ran.size() < 3 ? down("base") : "loaded";
        }
    }

    class Derived extends Base {
        @Override
        String load() {
            throw new AssertionError("a retry of super.load() ran the override");
        }

        String loadInherited() throws IOException {
            return super.load();
        }
    }

    @Test
    @Given("protect: [{method: TEST.Base#load, retry: {attempts: 4, delay: 0}}]")
    void aRetriedSuperCallDoesNotRunTheOverride() throws IOException {
        assertThat(new Derived().loadInherited()).isEqualTo("loaded");
    }

    int keyChanges;

    String shifty() throws IOException {
        return down("body");
    }

    int nextKey() {
        return keyChanges++;
    }

    @Test
    @Given("protect: [{method: TEST#shifty, key: this.nextKey, retry: {delay: 0}}]")
    void theKeyIsReadOncePerCall() {
        assertThatThrownBy(this::shifty).hasMessage("attempt 3");
        assertThat(keyChanges).isEqualTo(1);
    }
}
