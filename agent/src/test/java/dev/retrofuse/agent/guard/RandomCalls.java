package dev.retrofuse.agent.guard;

import static dev.retrofuse.agent.guard.GuardFixture.SECOND;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.agent.guard.GuardFixture.Resource;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.testing.Rig;
import dev.retrofuse.testing.Threads;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;

/** Two rules that could run inline and a sequence of calls, all from one seed, with a record of all that can be seen. */
final class RandomCalls {
    private static final int CALLS = 60;

    private final Rig rig = new Rig();
    private final List<String> seen = new ArrayList<>();
    private final List<Resource> badResults = new ArrayList<>();
    private final Random random;
    private final boolean inline;
    private final Woven outer;
    private final Woven inner;
    private final Breaker breaker;
    private final int percentHealthy;

    RandomCalls(long seed, boolean inline, Woven outer, Woven inner) {
        // The first values of neighbouring seeds are much alike.
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.inline = inline;
        this.outer = outer;
        this.inner = inner;
        percentHealthy = oneOf(20, 50, 80);
        breaker = newBreaker("b");
        Breaker replica = newBreaker("replica");
        outer.rebind(rig, breaker, plan -> choose(plan, replica));
        inner.rebind(rig, oneOf(breaker, newBreaker("other")), plan -> choose(plan, replica));
        rig.listeners.add(event -> seen.add(event.toString()));
        assertThat(List.of(outer.isInline(), inner.isInline())).containsOnly(inline);
    }

    List<String> play() {
        for (int i = 0; i < CALLS; i++) {
            call(outer, 0);
            seen.add("interrupted=" + Thread.interrupted());
            badResults.forEach(result -> seen.add("closed=" + result.closed));
            badResults.clear();
            rig.advance(Duration.ofMillis(oneOf(0, 0, 10, 400, 3000, 11_000)));
            switch (random.nextInt(60)) {
                case 0 -> breaker.forceOpen();
                case 1 -> breaker.forceClosed();
                case 2, 3, 4, 5, 6 -> breaker.reset();
                case 7 -> breaker.reconfigure(tuning());
                default -> {}
            }
            noteBreakers();
        }
        return seen;
    }

    private Object call(Woven method, int depth) {
        String key = oneOf("x", "x", "y", "z", null);
        Object answer = method.call(key, () -> body(depth));
        seen.add("call " + key + " gives " + describe(answer));
        return answer;
    }

    private Object body(int depth) throws Exception {
        noteBreakers();
        rig.advance(Duration.ofMillis(oneOf(0, 0, 0, 5, 99, 100, 999, 1000, 2500)));
        if (depth < 3 && percent(25)) {
            Woven method = oneOf(outer, inner, inner);
            // From another thread it is no nested call, and so competes for the slots.
            Object nested =
                    percent(20) ? Threads.start(() -> call(method, depth + 1)).join() : call(method, depth + 1);
            if (nested instanceof Exception thrown && percent(50)) {
                throw thrown;
            }
        }
        return percent(percentHealthy) ? oneOf("ok", "ok", null) : misbehave();
    }

    private Object misbehave() throws Exception {
        int way = random.nextInt(12);
        if (way < 2) {
            Thread.currentThread().interrupt();
        }
        return switch (way) {
            case 0 -> "interrupted";
            case 2 -> throw new InterruptedException();
            case 3 -> throw new LinkageError("not the dependency's fault");
            case 4 -> throw new FileNotFoundException("ignored");
            case 5 -> throw new TimeoutException("not recorded");
            case 6 -> throw new CircuitOpenException("downstream", SECOND);
            case 7 -> throw new CompletionException(new IOException("wrapped"));
            case 8 -> badResult();
            default -> throw new IOException("down " + random.nextInt(1000));
        };
    }

    private Resource badResult() {
        Resource result = new Resource();
        badResults.add(result);
        return result;
    }

    private Breaker newBreaker(String name) {
        Breaker made = new Breaker(name, tuning(), rig.scheduler, rig.registry);
        rig.registry.add(made);
        return made;
    }

    /** It leaves out max-reset-timeout, whose jitter has no seed. */
    private BreakerConfig tuning() {
        BreakerConfig tuning = GuardFixture.tuning(settings -> {
            settings.threshold = oneOf(1, 3, 5);
            settings.successThreshold = oneOf(1, 2);
            settings.probeTimeout = oneOf(SECOND, Duration.ofMinutes(1));
            settings.slowCall = oneOf(null, null, Duration.ofMillis(100), SECOND);
            settings.failureRate = oneOf(null, 50.0);
            settings.windowCalls = 10;
            settings.minimumCalls = 4;
        });
        tuning.maxKeys = oneOf(2, 10);
        if (percent(30)) {
            tuning.maxConcurrent = oneOf(1, 2);
        }
        if (percent(30)) {
            tuning.rateCalls = 2;
            tuning.ratePeriodNanos = SECOND.toNanos();
        }
        return tuning;
    }

    private void choose(Plan plan, Breaker replica) {
        plan.key = oneOf(null, Woven.BY_KEY);
        plan.observing = percent(15);
        plan.classifier = new OutcomeClassifier(
                percent(30) ? (self, arguments, thrown) -> !(thrown instanceof TimeoutException) : null,
                percent(30) ? (self, arguments, thrown) -> thrown instanceof FileNotFoundException : null,
                percent(50) ? (self, arguments, result) -> result instanceof Resource ? "bad" : null : null);
        if (!plan.observing && percent(40)) {
            plan.add(GuardFixture.retry(oneOf(2, 3), Duration.ZERO));
        }
        if (!plan.observing && percent(50)) {
            plan.fallback(GuardFixture.counts(), replica, request -> (self, arguments) -> {
                seen.add("fallback for " + describe(request.cause()));
                return body(2);
            });
        }
        if (!plan.observing && percent(30)) {
            plan.fallback(GuardFixture.counts(), Fallback.value(() -> "spare"));
        }
        if (!inline) {
            plan.add(new PipelineOnly());
        }
    }

    private void noteBreakers() {
        List<BreakerView> all = new ArrayList<>(rig.registry.breakers());
        all.sort(comparing(BreakerView::name));
        for (BreakerView view : all) {
            seen.add(view.name() + " " + view.read() + " " + ((Breaker) view).callsInFlight() + " in flight");
            Observations measured = view.observations();
            if (measured != null) {
                seen.add(measured.calls() + " timed, " + measured.peakConcurrency() + " at once, "
                        + measured.latency(1));
            }
        }
    }

    private static String describe(Object answer) {
        if (answer instanceof Throwable thrown) {
            return thrown + " from " + thrown.getCause() + " after " + Arrays.toString(thrown.getSuppressed());
        }
        return answer instanceof Resource ? "a bad result" : String.valueOf(answer);
    }

    private boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Does nothing, but does not allow the inline path. */
    private static final class PipelineOnly implements Policy<Call> {
        @Override
        public Stage<Call> stage() {
            return Stage.SHARING;
        }

        @Override
        public Pending<Outcome> apply(Call call, Step<Call> next) {
            return next.run(call);
        }
    }
}
