package dev.retrofuse.agent.guard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.retrofuse.agent.guard.async.reactor.MonoAdapter;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.hedge.Hedge;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import dev.retrofuse.agent.guard.timeout.Timeout;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/** Two ways for one async call to end at once. Each result is what the caller got, what became of the value, and the books. */
public final class AsyncRaces {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private AsyncRaces() {}

    @JCStressTest
    @Outcome(
            id = {"first, kept closed, 2 ok", "second, closed kept, 2 ok"},
            expect = ACCEPTABLE,
            desc = "both ended, and the loser's value is closed once")
    @Outcome(
            id = {"first, kept closed, 1 ok 1 ignored", "second, closed kept, 1 ok 1 ignored"},
            expect = ACCEPTABLE,
            desc = "the loser ended as it was cancelled")
    @Outcome(
            id = {"first, kept unsent, 1 ok 1 ignored", "second, unsent kept, 1 ok 1 ignored"},
            expect = ACCEPTABLE,
            desc = "the loser was cancelled in time")
    @State
    public static class AHedgesTwoAttemptsEnd {
        private final Bench bench = bench(scheduler ->
                List.of(new Hedge(SECOND, scheduler, new RetryBudget(100, RetryBudget.newBalance()), null)));
        private final CompletableFuture<?> answer = bench.call().answer();
        private final Value first = new Value("first");
        private final Value second = new Value("second");
        private final List<CompletableFuture<Object>> runs;

        public AHedgesTwoAttemptsEnd() {
            bench.clock.advance(SECOND);
            runs = List.copyOf(bench.runs);
        }

        @Actor
        public void endTheFirst() {
            first.sent = runs.get(0).complete(first);
        }

        @Actor
        public void endTheSecond() {
            second.sent = runs.get(1).complete(second);
        }

        @Arbiter
        public void look(LLL_Result result) {
            result.r1 = describe(answer);
            result.r2 = first.fate() + " " + second.fate();
            result.r3 = bench.books();
        }
    }

    @JCStressTest
    @Outcome(id = "value, kept, 1 ok", expect = ACCEPTABLE, desc = "the value came first")
    @Outcome(
            id = {"CancellationException, closed, 1 ok", "CancellationException, closed, 1 ignored"},
            expect = ACCEPTABLE,
            desc = "nobody gets the value, so it is closed")
    @Outcome(id = "CancellationException, unsent, 1 ignored", expect = ACCEPTABLE, desc = "the cancel came first")
    @State
    public static class AFutureEndsAsItIsCancelled {
        private final Bench bench = bench(scheduler -> List.of());
        private final CompletableFuture<?> answer = bench.call().answer();
        private final Value value = new Value("value");

        @Actor
        public void end() {
            value.sent = bench.runs.element().complete(value);
        }

        @Actor
        public void cancel() {
            answer.cancel(true);
        }

        @Arbiter
        public void look(LLL_Result result) {
            result.r1 = describe(answer);
            result.r2 = value.fate();
            result.r3 = bench.books();
        }
    }

    @JCStressTest
    @Outcome(id = "value, kept, 1 ok", expect = ACCEPTABLE, desc = "the value came first")
    @Outcome(
            id = {"CallTimeoutException, closed, 1 failed", "CallTimeoutException, unsent, 1 failed"},
            expect = ACCEPTABLE,
            desc = "the deadline came first")
    @State
    public static class AFutureEndsAtItsDeadline {
        private final Bench bench = bench(scheduler -> List.of(new Timeout(SECOND, scheduler).interrupting()));
        private final CompletableFuture<?> answer = bench.call().answer();
        private final Value value = new Value("value");

        @Actor
        public void end() {
            value.sent = bench.runs.element().complete(value);
        }

        @Actor
        public void expire() {
            bench.clock.advance(SECOND);
        }

        @Arbiter
        public void look(LLL_Result result) {
            result.r1 = describe(answer);
            result.r2 = value.fate();
            result.r3 = bench.books();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 0, 1 ok", expect = ACCEPTABLE, desc = "the subscriber got the value")
    @Outcome(
            id = {"0, 1, 1 ok", "0, 1, 1 ignored"},
            expect = ACCEPTABLE,
            desc = "its discard hook got the value")
    @State
    public static class AMonoEndsAsItIsCancelled {
        private final Bench bench = bench(scheduler -> List.of());
        private final AtomicInteger received = new AtomicInteger();
        private final AtomicInteger discarded = new AtomicInteger();
        private final Runnable cancel;
        private CoreSubscriber<? super Object> agent;

        public AMonoEndsAsItIsCancelled() {
            // Reactor's own sources would settle the race before the agent saw it.
            Mono<Object> deafToCancels = new Mono<>() {
                @Override
                public void subscribe(CoreSubscriber<? super Object> subscriber) {
                    agent = subscriber;
                    subscriber.onSubscribe(Operators.emptySubscription());
                }
            };
            cancel = ((Mono<?>) bench.callAs(new MonoAdapter(), deafToCancels))
                    .doOnNext(value -> received.incrementAndGet())
                    .doOnDiscard(String.class, value -> discarded.incrementAndGet())
                    .subscribe()::dispose;
        }

        @Actor
        public void end() {
            agent.onNext("value");
        }

        @Actor
        public void cancel() {
            cancel.run();
        }

        @Arbiter
        public void look(LLL_Result result) {
            result.r1 = received.get();
            result.r2 = discarded.get();
            result.r3 = bench.books();
        }
    }

    /** It has a limit, so that the books show a slot that has not come back. */
    private static Bench bench(Function<Scheduler, List<Policy<?>>> policies) {
        BreakerConfig tuning = Rig.tuning(settings -> {});
        tuning.maxConcurrent = 2;
        return new Bench(tuning, policies);
    }

    private static String describe(CompletableFuture<?> answer) {
        return answer.handle((value, thrown) -> thrown == null
                        ? String.valueOf(value)
                        : thrown.getClass().getSimpleName())
                .getNow("no answer");
    }

    private static final class Value implements AutoCloseable {
        private final String name;
        private final AtomicInteger closes = new AtomicInteger();
        boolean sent;

        Value(String name) {
            this.name = name;
        }

        String fate() {
            return switch (closes.get()) {
                case 0 -> sent ? "kept" : "unsent";
                case 1 -> "closed";
                default -> "closed again";
            };
        }

        @Override
        public void close() {
            closes.incrementAndGet();
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
