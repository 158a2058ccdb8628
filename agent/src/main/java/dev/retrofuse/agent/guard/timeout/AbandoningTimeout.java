package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Execution;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.internal.Refusal;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Runs the body on a worker, and at the deadline leaves it there. */
final class AbandoningTimeout implements Policy<Attempt> {
    /** A dependency that hangs for good can take this many threads of each rule, and no more. */
    private static final int MAX_WORKERS = 256;

    private static final Outcome NO_WORKER = Outcome.deferred(
            Outcome.Kind.REJECTED,
            own -> own.rejected("all " + MAX_WORKERS + " of the rule's abandon workers are busy"));

    private final Timeout timeout;
    private final AtomicInteger busy;

    AbandoningTimeout(Timeout timeout, AtomicInteger busy) {
        this.timeout = timeout;
        this.busy = busy;
    }

    @Override
    public Stage<Attempt> stage() {
        return Stage.DEADLINE;
    }

    @Override
    public boolean allowsAssembly(Call call) {
        return false;
    }

    @Override
    public Pending<Outcome> apply(Attempt attempt, Step<Attempt> next) {
        Call call = attempt.call;
        Promise<Outcome> ran = new Promise<>();
        // Made here, since a worker that could not allocate it would leave the run without an end.
        Supplier<Pending<Outcome>> steps = () -> next.run(attempt);
        Runnable runBody = () -> ran.completeWith(steps);
        BodyOnWorker body = new BodyOnWorker(busy, () -> call.resume(runBody));
        attempt.hold(body);
        Promise<Wakeup> ended = new Promise<>();
        TimeoutTask task = timeout.start(attempt, () -> ended.complete(Wakeup.TIME_UP));
        Runnable bodyEnded = () -> ended.complete(task.stop() ? Wakeup.SIGNALLED : Wakeup.TIME_UP);
        ran.subscribe(outcome -> bodyEnded.run(), fault -> bodyEnded.run());
        if (!body.start(call.method.scheduler.bodies(), MAX_WORKERS)) {
            call.report(CallEvent.Kind.REJECTED, Refusal.ABANDON_WORKERS);
            return NO_WORKER;
        }
        try {
            Pending<Wakeup> waited = call.isBlocking() ? call.await(ended, Execution.FOREVER) : call.onWorker(ended);
            return waited.then(wakeup -> wakeup == Wakeup.SIGNALLED ? ran : abandon(attempt, body, ran, wakeup));
        } catch (RuntimeException | Error fault) {
            // The body is on its way, so all that is left is to wait for it.
            Log.fault("waiting for a body on a worker", fault);
            return ran;
        }
    }

    private Outcome abandon(Attempt attempt, BodyOnWorker body, Pending<Outcome> ran, Wakeup why) {
        AbandonedRun.leave(attempt, ran);
        if (why == Wakeup.TIME_UP) {
            return timeout.expired(attempt.call, null);
        }
        body.interrupt();
        return Outcome.CALLER_GAVE_UP;
    }
}
