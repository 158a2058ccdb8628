package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.async.FutureAdapter;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.retry.Retry;
import dev.retrofuse.agent.guard.timeout.Timeout;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.FallbackCounts;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.testing.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** One breaker on a manual clock: three failures open it for ten seconds. Tune it before protecting a method. */
abstract class GuardFixture {
    static final Duration SECOND = Duration.ofSeconds(1);
    static final Duration NANO = Duration.ofNanos(1);
    static final Duration RESET_TIMEOUT = Duration.ofSeconds(10);
    static final String PENDING = Woven.Answer.PENDING;

    final Rig rig = new Rig();
    final IOException down = new IOException("down");
    final Callable<?> works = () -> "ok";
    final Callable<?> fails = () -> {
        throw down;
    };

    BreakerConfig tuning = tuning(settings -> {});
    final Breaker breaker = new Breaker("b", tuning, rig.scheduler, rig.registry);

    @BeforeAll
    static void logOnlyFaults() {
        Log.setLevel(Log.Level.ERROR);
    }

    @AfterEach
    void leavesNoInterrupt() {
        assertThat(Thread.interrupted()).isFalse();
    }

    static BreakerConfig tuning(Consumer<Settings.Draft> choose) {
        return Rig.tuning(settings -> {
            settings.threshold = 3;
            settings.resetTimeout = RESET_TIMEOUT;
            choose.accept(settings);
        });
    }

    Woven blocking(Consumer<Plan> choose) {
        breaker.reconfigure(tuning);
        return new Woven(rig, breaker, choose);
    }

    Woven async(Consumer<Plan> choose) {
        return blocking(choose.andThen(
                plan -> plan.adapter = new FutureAdapter(CompletionStage.class, true, unfollowed -> {})));
    }

    Policy<Attempt> interrupting(Duration limit) {
        return new Timeout(limit, rig.scheduler).interrupting();
    }

    Policy<Attempt> abandoning(Duration limit) {
        return new Timeout(limit, rig.scheduler).abandoning(new AtomicInteger());
    }

    static Retry retry(int attempts, Duration delay) {
        return new Retry(attempts, delay, Duration.ofSeconds(5), null, null);
    }

    static CompletableFuture<Object> pending() {
        return new CompletableFuture<>();
    }

    static CompletableFuture<Object> done() {
        return CompletableFuture.completedFuture("ok");
    }

    CompletableFuture<Object> failed() {
        return CompletableFuture.failedFuture(down);
    }

    static FallbackCounts counts() {
        RuleStatus rule = new RuleStatus("prices");
        rule.configure("enforce", "b", false, List.of("1"));
        return rule.fallbacks().get(0);
    }

    static void repeat(int times, Runnable call) {
        IntStream.range(0, times).forEach(time -> call.run());
    }

    void assertBreaker(String expected) {
        assertThat(summary(breaker)).isEqualTo(expected);
    }

    /** Such as "OPEN 2 ok 3 failed", leaving out the totals that are zero. */
    static String summary(BreakerView of) {
        Reading now = of.read();
        return "%s %d ok %d failed %d ignored %d rejected"
                .formatted(now.state, now.successful, now.failed, now.ignored, now.rejected)
                .replaceAll(" 0 \\w+", "");
    }

    /** A result that holds something. */
    static final class Resource implements AutoCloseable {
        boolean closed;

        @Override
        public void close() {
            closed = true;
        }
    }
}
