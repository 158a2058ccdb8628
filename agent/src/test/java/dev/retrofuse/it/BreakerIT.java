package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerListener;
import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitBreaker;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.CircuitState;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** The breaker and the outcome table, through woven methods. */
@UnderAgent
class BreakerIT {
    static Object fail(Throwable thrown) throws Exception {
        if (thrown instanceof Error error) {
            throw error;
        }
        throw (Exception) thrown;
    }

    static Object down() throws IOException {
        throw new IOException("down");
    }

    static void awaitState(String breaker, CircuitState state) {
        await().until(() -> breaker(breaker).state() == state);
    }

    Object stampede(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {stampede: {threshold: 1, reset-timeout: 200ms}}
            protect: [{method: TEST#stampede, breaker: stampede}]
            """)
    void sixtyFourThreadsAtTheEndOfTheWaitGiveOneProbeAndOneTransition() throws Exception {
        assertThatThrownBy(() -> stampede(BreakerIT::down)).hasMessage("down");
        AtomicInteger probes = new AtomicInteger();
        CountDownLatch rejectedWhileProbing = new CountDownLatch(63);

        Threads.joinAll(Threads.together(64, () -> {
            while (true) {
                boolean probeIsRunning = probes.get() > 0;
                try {
                    return stampede(() -> {
                        probes.incrementAndGet();
                        rejectedWhileProbing.await();
                        return "probe";
                    });
                } catch (CircuitOpenException rejected) {
                    if (probeIsRunning) {
                        rejectedWhileProbing.countDown();
                        return "rejected";
                    }
                    Thread.yield();
                }
            }
        }));

        assertThat(probes).hasValue(1);
        assertThat((String[]) Seen.attribute("type=CircuitBreaker,name=stampede", "RecentTransitions"))
                .extracting(line -> line.replaceAll("^\\S+ | \\(.*", ""))
                .containsExactly("CLOSED -> OPEN", "OPEN -> HALF_OPEN", "HALF_OPEN -> CLOSED");
    }

    Object probed(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("""
            breakers: {probed: {threshold: 1, reset-timeout: 0, probe-timeout: 300ms}}
            protect: [{method: TEST#probed, breaker: probed, ignore-exceptions: java.lang.IllegalArgumentException}]
            """)
    void anErrorAnIgnoredExceptionAndAHangInAProbeAllLeaveItAbleToClose() throws Exception {
        assertThatThrownBy(() -> probed(BreakerIT::down)).hasMessage("down");
        assertThatThrownBy(() -> probed(() -> fail(new OutOfMemoryError()))).isInstanceOf(OutOfMemoryError.class);
        assertThatThrownBy(() -> probed(() -> fail(new NumberFormatException())))
                .isInstanceOf(NumberFormatException.class);
        assertThat(summary("probed")).isEqualTo("HALF_OPEN 1 failed 2 ignored");
        CountDownLatch hanging = new CountDownLatch(1);
        CompletableFuture<Object> release = new CompletableFuture<>();
        CompletableFuture<Object> hung = Threads.start(() -> probed(() -> {
            hanging.countDown();
            return release.get();
        }));
        hanging.await();

        await().ignoreExceptionsInstanceOf(CircuitOpenException.class)
                .until(() -> probed(() -> "well").equals("well"));

        release.completeExceptionally(new IOException("late"));
        assertThatThrownBy(hung::join).hasRootCauseMessage("late");
        assertThat(summary("probed")).startsWith("CLOSED 1 ok 2 failed 2 ignored");
    }

    Object judged(Throwable thrown) throws Exception {
        return fail(thrown);
    }

    @Test
    @Given("""
            protect:
              - method: TEST#judged
                record-exceptions:
                  - java.io.IOException
                  - {type: java.sql.SQLException, when: {exception.getSQLState: ["08*"]}}
                ignore-exceptions: java.io.FileNotFoundException
                fallbacks: [value: fallback]
            """)
    void theFirstRowOfTheTableThatFitsDecides() throws Exception {
        List<Throwable> untouched = List.of(
                new AssertionError(new IOException()),
                new IOException(new InterruptedException()),
                new UncheckedIOException(new FileNotFoundException()),
                new IllegalStateException(),
                new java.sql.SQLException("duplicate key", "23505"));
        untouched.forEach(thrown -> assertThatThrownBy(() -> judged(thrown)).isSameAs(thrown));
        assertThat(summary("BreakerIT.judged")).isEqualTo("CLOSED 2 ok 3 ignored");

        assertThat(judged(new IOException(new CircuitOpenException("inner", Duration.ZERO))))
                .isEqualTo("fallback");
        assertThat(summary("BreakerIT.judged")).isEqualTo("CLOSED 2 ok 4 ignored");

        assertThat(judged(new SocketTimeoutException())).isEqualTo("fallback");
        assertThat(judged(new RuntimeException(new java.sql.SQLException("gone", "08006"))))
                .isEqualTo("fallback");
        assertThat(summary("BreakerIT.judged")).isEqualTo("CLOSED 2 ok 2 failed 4 ignored");

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> judged(new IOException("closed by interrupt"))).hasMessage("closed by interrupt");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(summary("BreakerIT.judged")).isEqualTo("CLOSED 2 ok 2 failed 5 ignored");
    }

    int depth(int levels) throws IOException {
        return levels == 0 ? depth("bottom") : 1 + depth(levels - 1);
    }

    int depth(String where) throws IOException {
        throw new IOException(where);
    }

    @Test
    @Given("protect: [{method: TEST#depth, fallbacks: [value: -1]}]")
    void recursionAndSiblingOverloadsCountOnce() throws IOException {
        assertThat(depth(10)).isEqualTo(-1);
        assertThat(summary("BreakerIT.depth")).isEqualTo("CLOSED 1 failed");
    }

    String page() throws IOException {
        return "page with " + widget();
    }

    String widget() throws IOException {
        throw new IOException("down");
    }

    @Test
    @Given("""
            breakers: {shared: {threshold: 1, reset-timeout: 0}}
            protect:
              - {method: TEST#page, breaker: shared}
              - {method: TEST#widget, breaker: shared, fallbacks: [value: no widget]}
            """)
    void anotherRuleOnTheSameBreakerSharesThePermitEvenOfAProbe() throws IOException {
        assertThat(page()).isEqualTo("page with no widget");
        assertThat(summary("shared")).isEqualTo("HALF_OPEN 1 failed");

        assertThat(page()).isEqualTo("page with no widget");
        assertThat(summary("shared")).isEqualTo("HALF_OPEN 2 failed");
    }

    String outer() throws IOException {
        return inner();
    }

    String inner() throws IOException {
        return "inner";
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#outer, fallbacks: [value: outer fallback]}
              - {method: TEST#inner, reject-with: java.io.IOException}
            """)
    void aNestedRejectionIsIgnoredAndFallsBackEvenWhenWrapped() throws IOException {
        breaker("BreakerIT.inner").forceOpen();

        assertThatThrownBy(this::inner)
                .isExactlyInstanceOf(IOException.class)
                .hasCauseInstanceOf(CircuitOpenException.class);
        assertThat(outer()).isEqualTo("outer fallback");
        assertThat(summary("BreakerIT.outer")).isEqualTo("CLOSED 1 ignored");
    }

    static final class Unavailable extends RuntimeException {
        final int status;

        Unavailable(int status) {
            this.status = status;
        }

        private static Unavailable of(Throwable cause) {
            return new Unavailable(503);
        }
    }

    void viaFactory() {}

    void undeclared() {}

    void unbuildable() {}

    @Test
    @Given("""
            protect:
              - {method: TEST#viaFactory, reject-with: TEST.Unavailable#of}
              - {method: TEST#undeclared, reject-with: java.io.IOException}
              - {method: TEST#unbuildable, reject-with: TEST.Unavailable, record-exceptions: java.io.IOExeption}
            """)
    void rejectWithTakesAFactoryAndReportsWhatItCannotThrow() {
        List.of("viaFactory", "undeclared", "unbuildable")
                .forEach(name -> breaker("BreakerIT." + name).forceOpen());

        assertThatThrownBy(this::viaFactory)
                .isInstanceOf(Unavailable.class)
                .hasCauseInstanceOf(CircuitOpenException.class);
        assertThatThrownBy(this::undeclared).isInstanceOf(CircuitOpenException.class);
        assertThatThrownBy(this::unbuildable).isInstanceOf(CircuitOpenException.class);
        assertThat(Seen.problems("BreakerIT.undeclared"))
                .singleElement()
                .asString()
                .contains("does not declare");
        assertThat(Seen.problems("BreakerIT.unbuildable"))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("name a static factory"),
                        problem ->
                                assertThat(problem).isEqualTo("record-exceptions: class java.io.IOExeption not found"));
    }

    Object forced(Callable<Object> body) throws Exception {
        return body.call();
    }

    @Test
    @Given("protect: [method: TEST#forced]")
    void forcingHoldsUntilResetWhichKeepsTheTotals() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        BreakerListener listener = (name, from, to, cause) -> heard.add(name + " " + to + " " + cause);
        BreakerRegistry.global().addListener(listener);
        CircuitBreaker breaker = breaker("BreakerIT.forced");

        breaker.forceClosed();
        for (int i = 0; i < 10; i++) {
            assertThatThrownBy(() -> forced(BreakerIT::down)).hasMessage("down");
        }
        breaker.forceOpen();
        assertThatThrownBy(() -> forced(() -> "ran")).isInstanceOf(CircuitOpenException.class);
        assertThatThrownBy(() -> breaker.call(() -> "ran")).isInstanceOf(CircuitOpenException.class);
        breaker.reset();

        assertThat(breaker.call(() -> "by hand")).isEqualTo("by hand");
        assertThat(summary("BreakerIT.forced")).isEqualTo("CLOSED 1 ok 10 failed 2 rejected");
        await().untilAsserted(() -> assertThat(heard)
                .filteredOn(line -> line.startsWith("BreakerIT.forced"))
                .containsExactly(
                        "BreakerIT.forced CLOSED forced: held closed until reset",
                        "BreakerIT.forced OPEN forced: held open until reset",
                        "BreakerIT.forced CLOSED reset: closed by hand"));
        BreakerRegistry.global().removeListener(listener);
    }

    int touched() {
        return 1;
    }

    int descend() {
        return touched() + descend(1);
    }

    int descend(int step) {
        return descend() + step;
    }

    @Test
    @Given("protect: [method: TEST#touched]")
    void aStackOverflowInsideTheAgentLeavesTheThreadProtected() {
        touched();
        for (int i = 0; i < 20; i++) {
            assertThatThrownBy(this::descend).isInstanceOf(StackOverflowError.class);
        }

        breaker("BreakerIT.touched").forceOpen();

        assertThatThrownBy(this::touched).isInstanceOf(CircuitOpenException.class);
    }

    long plain(long value) {
        return windowed(value) + 1;
    }

    long windowed(long value) {
        return value + 1000;
    }

    @Test
    @Given("""
            breakers: {windowed: {failure-rate: 50%}}
            protect:
              - {method: TEST#plain, fallbacks: [value: 0]}
              - {method: TEST#windowed, breaker: windowed}
            """)
    void aHealthyCallAllocatesNothing() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long sum = plain(0) + plain(0);
        long before = threads.getCurrentThreadAllocatedBytes();

        for (int i = 0; i < 1_000_000; i++) {
            sum = plain(sum);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(10_000);
        assertThat(summary("windowed")).isEqualTo("CLOSED 1000002 ok");
    }

    Object noisy(String message) throws IOException {
        throw new IOException(message);
    }

    @Test
    @Given("""
            breakers: {'a,b="c"': {threshold: 1}}
            protect: [{method: TEST#noisy, breaker: 'a,b="c"'}]
            """)
    void usersTextStaysTextInTheLogAndInJmx() throws IOException {
        assertThatThrownBy(() -> noisy("one\nERROR forged https://bob:secret@example.com/secret"))
                .isInstanceOf(IOException.class);

        assertThat(Seen.log())
                .contains("one\\nERROR forged https://example.com")
                .doesNotContain("secret");
        assertThat(Seen.attribute("type=CircuitBreaker,name=" + ObjectName.quote("a,b=\"c\""), "State"))
                .isEqualTo("OPEN");
    }
}
