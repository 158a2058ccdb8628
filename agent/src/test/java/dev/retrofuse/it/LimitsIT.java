package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code max-concurrent}, {@code rate-limit} and {@code max-wait}. */
@UnderAgent
class LimitsIT {
    interface Protected {
        Object call(Callable<Object> body) throws Exception;
    }

    /** Calls that are in flight, and stay so until it is closed. */
    static final class Occupied implements AutoCloseable {
        private final CountDownLatch release = new CountDownLatch(1);
        private final List<CompletableFuture<Object>> calls;

        Occupied(int slots, Protected method) {
            AtomicInteger inside = new AtomicInteger();
            calls = Threads.together(
                    slots,
                    () -> method.call(() -> {
                        inside.incrementAndGet();
                        release.await();
                        return "done";
                    }));
            await().until(() -> inside.get() == slots);
        }

        @Override
        public void close() {
            release.countDown();
            Threads.joinAll(calls);
        }
    }

    Object probe(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {probe: {threshold: 1, reset-timeout: 0, max-concurrent: 2, success-threshold: 1}}
            protect: [{method: TEST#probe, breaker: probe, reject-with: java.lang.IllegalStateException}]
            """)
    void aProbeRefusedByMaxConcurrentGivesItsSlotBack() throws Exception {
        try (Occupied full = new Occupied(2, this::probe)) {
            assertThatThrownBy(() -> breaker("probe").call(BreakerIT::down)).hasMessage("down");
            for (int i = 0; i < 2; i++) {
                assertThatThrownBy(() -> probe(() -> "ran"))
                        .cause()
                        .isExactlyInstanceOf(CallRejectedException.class)
                        .hasMessage("breaker \"probe\" is at its max-concurrent of 2");
            }
        }

        assertThat(probe(() -> "ran")).isEqualTo("ran");
        assertThat(summary("probe")).isEqualTo("CLOSED 3 ok 1 failed 2 rejected");
    }

    Object queue(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {queue: {max-concurrent: 3, max-wait: 1ms}}
            protect: [{method: TEST#queue, breaker: queue}]
            """)
    void afterAThousandTimedOutOrInterruptedWaitsEveryPermitIsThere() {
        try (Occupied full = new Occupied(3, this::queue)) {
            for (int i = 0; i < 500; i++) {
                assertThatThrownBy(() -> queue(() -> "ran")).isInstanceOf(CallRejectedException.class);
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> queue(() -> "ran")).isInstanceOf(CallRejectedException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
        }
        // These time out just as slots come free, which is where one could be lost.
        Threads.joinAll(Threads.together(
                8,
                () -> IntStream.range(0, 200)
                        .mapToObj(i -> catchThrowable(() -> queue(() -> {
                            LockSupport.parkNanos(600_000);
                            return "ran";
                        })))
                        .toList()));

        try (Occupied fullAgain = new Occupied(3, this::queue)) {
            assertThatThrownBy(() -> queue(() -> "ran")).isInstanceOf(CallRejectedException.class);
        }
        BreakerSnapshot totals = breaker("queue").snapshot();
        assertThat(totals.successfulCalls() + totals.ignoredCalls() + totals.rejectedCalls())
                .isEqualTo(3 + 1000 + 1600 + 4);
    }

    Object patient(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {patient: {max-concurrent: 1, max-wait: 1m}}
            protect: [{method: TEST#patient, breaker: patient}]
            """)
    void aWaitingCallGetsTheNextSlotUnlessTheBreakerHasOpenedMeanwhile() {
        assertThat(waitBehindOneCall(this::patient, () -> {})).isCompletedWithValue("ran");
        assertThatThrownBy(waitBehindOneCall(this::patient, breaker("patient")::forceOpen)::join)
                .hasCauseInstanceOf(CircuitOpenException.class);
    }

    private static CompletableFuture<Object> waitBehindOneCall(Protected method, Runnable meanwhile) {
        CompletableFuture<Object> waiting;
        try (Occupied full = new Occupied(1, method)) {
            CompletableFuture<Thread> waiter = new CompletableFuture<>();
            waiting = Threads.start(() -> {
                waiter.complete(Thread.currentThread());
                return method.call(() -> "ran");
            });
            await().until(() -> waiter.join().getState() == Thread.State.TIMED_WAITING);
            meanwhile.run();
        }
        await().until(waiting::isDone);
        return waiting;
    }

    String metered(String tenant) {
        return "ran";
    }

    @Test
    @Given("""
            breakers: {metered: {rate-limit: 2/h, max-wait: 1s}}
            protect: [{method: TEST#metered, breaker: metered, key: 'args[0]', fallbacks: [value: later]}]
            """)
    void eachKeyHasItsOwnRateLimit() {
        assertThat(Stream.of("a", "a", "a", "b").map(this::metered)).containsExactly("ran", "ran", "later", "ran");
        assertThat(summary("metered[a]")).isEqualTo("CLOSED 2 ok 1 rejected");
    }

    long paced() {
        return System.nanoTime();
    }

    @Test
    @Given("""
            breakers: {paced: {rate-limit: 1/100ms, max-wait: 1m}}
            protect: [{method: TEST#paced, breaker: paced}]
            """)
    void withMaxWaitCallsQueueForTheirTurn() {
        long start = System.nanoTime();

        paced();
        paced();

        assertThat(Duration.ofNanos(paced() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(199));
    }

    Object requeued(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {requeued: {threshold: 1, reset-timeout: 0, max-concurrent: 1, max-wait: 1m}}
            protect: [{method: TEST#requeued, breaker: requeued}]
            """)
    void aCallThatQueuedWhileClosedBecomesTheProbeIfItsTurnComesWhileHalfOpen() {
        Runnable trip = () -> assertThatThrownBy(() -> breaker("requeued").call(BreakerIT::down))
                .hasMessage("down");

        assertThat(waitBehindOneCall(this::requeued, trip)).isCompletedWithValue("ran");

        assertThat(summary("requeued")).isEqualTo("CLOSED 2 ok 1 failed");
    }
}
