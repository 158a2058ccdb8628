package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.internal.Deadlines;
import dev.retrofuse.internal.Durations;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.SharedPermit;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Counts an attempt as failed at its deadline. Its policies differ in how they then free the caller. */
public final class Timeout {
    private final Duration limit;
    private final Scheduler scheduler;
    private final Deadlines deadlines;

    public Timeout(Duration limit, Scheduler scheduler) {
        this.limit = limit;
        this.scheduler = scheduler;
        this.deadlines = new Deadlines(scheduler, limit);
    }

    public Policy<Attempt> interrupting() {
        return new InterruptingTimeout(this, OwnInterrupt::new);
    }

    /** Interrupts, and also closes the socket that the body is blocked on. It is for blocking methods. */
    public Policy<Attempt> aborting() {
        return new InterruptingTimeout(this, () -> new SocketAbort(scheduler));
    }

    /** @param bodiesOnWorkers shared by all of a rule's methods, and across reloads */
    public Policy<Attempt> abandoning(AtomicInteger bodiesOnWorkers) {
        return new AbandoningTimeout(this, bodiesOnWorkers);
    }

    /** Leaves the call alone. */
    public Policy<Attempt> observing() {
        return new Policy<Attempt>() {
            @Override
            public Stage<Attempt> stage() {
                return Stage.DEADLINE;
            }

            @Override
            public Pending<Outcome> apply(Attempt attempt, Step<Attempt> next) {
                start(attempt, () -> {});
                return next.run(attempt);
            }
        };
    }

    public long nanos() {
        return limit.toNanos();
    }

    /** The outcome of a call that has run out of time. */
    public Outcome expired(Call call, @Nullable Throwable cause) {
        report(call);
        return Outcome.threw(
                Outcome.Kind.FAILURE,
                call.ownExceptions().timedOut(call.method.gate.rule.name() + " " + describe(), cause));
    }

    void report(Call call) {
        call.report(CallEvent.Kind.TIMED_OUT, Durations.format(limit));
    }

    TimeoutTask start(Attempt attempt, Runnable onExpiry) {
        String rule = attempt.call.method.gate.rule.name();
        SharedPermit permit = attempt.admission().share();
        TimeoutTask task = new TimeoutTask(() -> {
            try {
                permit.failNow(Failure.of(rule, describe()));
            } finally {
                onExpiry.run();
            }
        });
        attempt.hold(task);
        attempt.setDeadline(task::stop);
        try {
            task.alarm = deadlines.set(scheduler.nanos(), task);
        } catch (VirtualMachineError noAlarm) {
            Log.fault("timing a call", noAlarm);
        }
        return task;
    }

    private String describe() {
        return "timed out after " + Durations.format(limit);
    }
}
