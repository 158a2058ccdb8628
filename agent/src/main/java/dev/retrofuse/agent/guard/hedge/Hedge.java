package dev.retrofuse.agent.guard.hedge;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.retry.RepeatableArguments;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Deadlines;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Starts a second attempt if the first has not ended after a delay. The first to end answers, unless it failed or was rejected while the other still runs. */
public final class Hedge implements Policy<Call> {
    private final Clock clock;
    private final Deadlines delays;
    private final RetryBudget budget;
    private final @Nullable RepeatableArguments arguments;

    /** @param arguments null if the method has none that an attempt could use up */
    public Hedge(Duration delay, Clock clock, RetryBudget budget, @Nullable RepeatableArguments arguments) {
        this.clock = clock;
        this.delays = new Deadlines(clock, delay);
        this.budget = budget;
        this.arguments = arguments;
    }

    @Override
    public Stage<Call> stage() {
        return Stage.PARALLEL;
    }

    @Override
    public Pending<Outcome> apply(Call call, Step<Call> next) {
        budget.earn(1);
        // A probe is there to find out whether the dependency can take any load at all.
        if (!isClosed(call) || (arguments != null && !arguments.canBeShared(call))) {
            return next.run(call);
        }
        Race race = new Race(call, next);
        call.hold(race);
        Executor workers = call.method.scheduler.workers();
        Runnable hedge = () -> hedge(call, race);
        try {
            race.alarm = delays.set(clock.nanos(), () -> workers.execute(() -> call.resume(hedge)));
            race.start(call.fork());
            call.cancellation().onCancel(race::cancelAll);
        } catch (RuntimeException | Error fault) {
            race.skipped = true;
            throw fault;
        }
        return race.result;
    }

    private void hedge(Call call, Race race) {
        Call second = null;
        try {
            if (race.isOpen() && !call.isPastRecovery() && isClosed(call) && budget.trySpend()) {
                second = call.fork();
                second.admitNextAttempt(AdmissionMode.IF_FREE);
                race.start(second);
            }
        } catch (RuntimeException | Error fault) {
            // The first attempt is still there to answer. If this fails too, the call is cut short.
            if (second != null) {
                race.drop(second);
            }
            Log.fault("starting a hedge", fault);
        }
    }

    private static boolean isClosed(Call call) {
        return call.method.gate.breakerFor(call.key).state() == CircuitState.CLOSED;
    }
}
