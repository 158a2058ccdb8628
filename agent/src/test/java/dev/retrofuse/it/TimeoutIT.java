package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.CircuitBreaker;
import dev.retrofuse.CircuitState;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Dependencies that hang: {@code slow-call} and both modes of {@code timeout}. */
@UnderAgent
class TimeoutIT {
    static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    final AtomicInteger runs = new AtomicInteger();

    /** Connections are accepted by the kernel, and get no answer until the test gives one. */
    static ServerSocket silentServer() throws IOException {
        return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    }

    static void answerOne(ServerSocket server) throws IOException {
        try (Socket client = server.accept()) {
            client.getOutputStream().write(42);
        }
    }

    int read(ServerSocket server) throws IOException {
        runs.incrementAndGet();
        try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
            return socket.getInputStream().read();
        }
    }

    int slow(ServerSocket server) throws IOException {
        return read(server);
    }

    @Test
    @Given("""
            breakers: {slow: {threshold: 3, slow-call: 1s}}
            protect: [{method: TEST#slow, breaker: slow, fallbacks: [value: -1]}]
            """)
    void slowCallOpensTheBreakerBeforeAnyCallReturns() throws IOException {
        try (ServerSocket server = silentServer()) {
            List<CompletableFuture<Integer>> stuck = Threads.together(3, () -> slow(server));

            BreakerIT.awaitState("slow", CircuitState.OPEN);
            assertThat(stuck).noneMatch(CompletableFuture::isDone);
            assertThat(slow(server)).isEqualTo(-1);

            for (int i = 0; i < 3; i++) {
                answerOne(server);
            }
            assertThat(Threads.joinAll(stuck)).containsOnly(42);
            assertThat(summary("slow")).isEqualTo("OPEN 3 failed 1 rejected");
        }
    }

    int deaf(ServerSocket server) throws IOException {
        return read(server);
    }

    @Test
    @Given("protect: [{method: TEST#deaf, timeout: 100ms, retry: {delay: 0}, fallbacks: [value: -1]}]")
    void aValueThatComesAfterTheInterruptReachesTheCallerWithNoRetry() throws IOException {
        try (ServerSocket server = silentServer()) {
            CompletableFuture<String> call = Threads.start(() -> deaf(server) + " " + Thread.interrupted());

            await().until(() -> summary("TimeoutIT.deaf").equals("CLOSED 1 failed"));
            answerOne(server);

            assertThat(call.join()).isEqualTo("42 false");
            assertThat(runs).hasValue(1);
            assertThat(summary("TimeoutIT.deaf")).isEqualTo("CLOSED 1 failed");
        }
    }

    int interruptible(ServerSocket server) throws IOException {
        runs.incrementAndGet();
        assertThat(USER.get()).isEqualTo("ada");
        try (var channel = java.nio.channels.SocketChannel.open(server.getLocalSocketAddress())) {
            return channel.read(java.nio.ByteBuffer.allocate(1));
        }
    }

    @Test
    @Given("protect: [{method: TEST#interruptible, timeout: 100ms, retry: {attempts: 2, delay: 0}}]")
    void anExceptionAfterTheInterruptBecomesTheCauseAndIsRetried() throws IOException {
        USER.set("ada");
        try (ServerSocket server = silentServer()) {
            assertThatThrownBy(() -> interruptible(server))
                    .isInstanceOf(CallTimeoutException.class)
                    .hasMessage("TimeoutIT.interruptible timed out after 100ms")
                    .hasCauseInstanceOf(java.nio.channels.ClosedByInterruptException.class);
        }
        assertThat(runs).hasValue(2);
        assertThat(summary("TimeoutIT.interruptible")).isEqualTo("CLOSED 2 failed");
    }

    void untilCounted(CircuitBreaker breaker, int failures) {
        while (breaker.snapshot().failedCalls() < failures) {
            Thread.onSpinWait();
        }
    }

    @Test
    @Given("{breakers: {once: {threshold: 1}}, protect: [{method: TEST#untilCounted, breaker: once, timeout: 1ms}]}")
    void somebodyElsesInterruptIsNotCleared() {
        CircuitBreaker breaker = breaker("once");

        for (int call = 1; call <= 200; call++) {
            // Opening keeps the deadline busy, so that the call ends while it is still at work.
            breaker.reset();
            Thread.currentThread().interrupt();
            untilCounted(breaker, call);

            assertThat(Thread.interrupted()).as("after call %d", call).isTrue();
        }
    }

    void racing(long nanos) {
        for (long start = System.nanoTime();
                System.nanoTime() - start < nanos && !Thread.currentThread().isInterrupted(); ) {
            Thread.yield();
        }
    }

    @Test
    @Given("protect: [{name: racing, method: TEST#racing, timeout: 1ms}]")
    void aCompletionThatRacesItsDeadlineLeavesNoInterruptBehind() {
        breaker("racing").forceClosed();
        Random random = new Random(3);

        for (int i = 0; i < 1000; i++) {
            racing(900_000 + random.nextInt(300_000));
            LockSupport.parkNanos(20_000);
            assertThat(Thread.interrupted()).as("after call %d", i).isFalse();
        }

        BreakerSnapshot totals = breaker("racing").snapshot();
        assertThat(totals.failedCalls()).isPositive();
        assertThat(totals.failedCalls() + totals.successfulCalls()).isEqualTo(1000);
    }

    byte[] quick() {
        return new byte[1];
    }

    @Test
    @Given("protect: [{method: TEST#quick, timeout: 1h}]")
    void aMillionFastCallsLeaveTheTimerEmpty() {
        for (int i = 0; i < 1_000_000; i++) {
            quick();
        }

        // The timer's thread lives exactly as long as it has something to wait for.
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("retrofuse-timer")));
        assertThat(summary("TimeoutIT.quick")).isEqualTo("CLOSED 1000000 ok");
    }

    String abandoned(ServerSocket server) throws IOException {
        return server == null ? USER.get() + " on " + Thread.currentThread().getName() : "read " + read(server);
    }

    @Test
    @Given("""
            breakers: {abandoned: {max-concurrent: 1}}
            protect:
              - method: TEST#abandoned
                breaker: abandoned
                timeout: 1s
                timeout-mode: abandon
                retry: {delay: 0}
                fallbacks: [method: why]
            """)
    void abandonFreesTheCallerAndTheBodyKeepsItsSlotUntilItEnds() throws IOException {
        USER.set("ada");
        try (ServerSocket server = silentServer()) {
            assertThat(abandoned(server)).isEqualTo("CallTimeoutException");
            assertThat(abandoned(server)).isEqualTo("CallRejectedException");
            await().until(() -> runs.get() == 1);
            assertThat(summary("abandoned")).isEqualTo("CLOSED 1 failed 1 rejected");

            answerOne(server);
            await().until(() -> abandoned(null).startsWith("null on retrofuse-call"));
        }
    }

    String why(Throwable cause) {
        return cause.getClass().getSimpleName();
    }

    int once(ServerSocket server) throws IOException {
        return read(server);
    }

    @Test
    @Given(
            "protect: [{method: TEST#once, timeout: 100ms, timeout-mode: abandon, idempotency: {key: none}, fallbacks: [value: -1]}]")
    void anAbandonedBodyKeepsItsIdempotencyKeyAndItsLateResultIsKept() throws IOException {
        try (ServerSocket server = silentServer()) {
            assertThat(List.of(once(server), once(server))).containsOnly(-1);

            answerOne(server);

            await().until(() -> once(server) == 42);
            assertThat(runs).hasValue(1);
        }
    }

    String onWorker() {
        return sameBreaker() + " " + onWorker(1);
    }

    String onWorker(int unused) {
        return Thread.currentThread().getName().replaceAll("-\\d+", "");
    }

    String sameBreaker() {
        return "nested";
    }

    @Test
    @Given("""
            breakers: {worker: {max-concurrent: 1}}
            protect:
              - {method: TEST#onWorker, breaker: worker, timeout: 1m, timeout-mode: abandon}
              - {method: TEST#sameBreaker, breaker: worker}
            """)
    void oneCallCountsOnceOnAWorkerToo() {
        assertThat(onWorker()).isEqualTo("nested retrofuse-call");
        assertThat(summary("worker")).isEqualTo("CLOSED 1 ok");
    }

    synchronized Thread locked() {
        return Thread.currentThread();
    }

    @Test
    @Given("protect: [{method: TEST#locked, timeout: 1m, timeout-mode: abandon}]")
    void abandonIsRefusedOnASynchronizedMethod() {
        assertThat(locked()).isSameAs(Thread.currentThread());
        assertThat(Seen.problems("TimeoutIT.locked")).anyMatch(problem -> problem.contains("abandon is refused"));
    }

    String impatient() throws InterruptedException {
        return patient();
    }

    String patient() throws InterruptedException {
        new CountDownLatch(1).await();
        return "never";
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#impatient, fallbacks: [value: outer fallback]}
              - {method: TEST#patient, timeout: 50ms}
            """)
    void anInnerTimeoutIsAnOuterRulesFailureAndNoInterruption() throws InterruptedException {
        assertThat(impatient()).isEqualTo("outer fallback");
        assertThat(summary("TimeoutIT.impatient")).isEqualTo("CLOSED 1 failed");
    }

    String outerDeadline() throws InterruptedException {
        innerDeadline();
        new CountDownLatch(1).await();
        return "never";
    }

    /** Deaf to interrupts until both deadlines have passed. */
    void innerDeadline() {
        while (breaker("TimeoutIT.outerDeadline").snapshot().failedCalls() == 0) {
            Thread.yield();
        }
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#outerDeadline, timeout: 500ms, fallbacks: [value: outer fallback]}
              - {method: TEST#innerDeadline, timeout: 10ms}
            """)
    void anOuterTimeoutStillInterruptsAndFallsBackWhenAnInnerOneHasExpiredFirst() throws InterruptedException {
        assertThat(outerDeadline()).isEqualTo("outer fallback");
    }

    String swallowing(String how) {
        if (how.equals("fail")) {
            throw new IllegalStateException();
        }
        while (how.equals("hang") && !Thread.interrupted()) {
            LockSupport.park();
        }
        return how;
    }

    @Test
    @Given("protect: [{method: TEST#swallowing, timeout: 1s, fallbacks: [last-good: {key: none}]}]")
    void aLateValueIsNotRememberedAsGood() {
        // Until one is in time.
        await().until(() -> swallowing("good").equals("good")
                && breaker("TimeoutIT.swallowing").snapshot().successfulCalls() > 0);

        assertThat(Stream.of("hang", "fail").map(this::swallowing)).containsExactly("hang", "good");
    }
}
