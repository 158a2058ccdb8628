package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Deadlines;
import dev.retrofuse.internal.Durations;
import dev.retrofuse.internal.Failure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Counts an attempt as failed at its deadline. {@link Interrupting} and {@link Abandoning} then free its caller. */
public final class Timeout {
    private final Duration limit;
    final boolean abandons;
    private final Clock clock;
    private final Deadlines deadlines;

    public Timeout(Duration limit, boolean abandons, Scheduler scheduler) {
        this.limit = limit;
        this.abandons = abandons;
        this.clock = scheduler.clock;
        this.deadlines = new Deadlines(clock, limit);
    }

    Step<Attempt> around(Step<Attempt> body, boolean observing) {
        if (!observing) {
            return abandons ? new Abandoning(this, body) : new Interrupting(this, body);
        }
        return attempt -> {
            Watch watch = observe(attempt);
            Pending ran = body.run(attempt);
            ran.whenDone(outcome -> watch.stop());
            return ran;
        };
    }

    /** Counts the failure and leaves the call alone. */
    Watch observe(Attempt attempt) {
        return watch(attempt, () -> {});
    }

    Watch watch(Attempt attempt, Runnable onExpiry) {
        Rule rule = attempt.rule;
        Watch watch = new Watch(attempt.ticket(), () -> Failure.of(rule.name(), describe()), onExpiry);
        attempt.watch = watch;
        try {
            watch.start(deadlines, clock.nanos());
        } catch (VirtualMachineError noAlarm) {
            Log.fault("timing a call", noAlarm);
        }
        return watch;
    }

    long nanos() {
        return limit.toNanos();
    }

    Outcome expired(Call call, @Nullable Throwable cause) {
        return Outcome.threw(
                Kind.FAILURE,
                call.guard.exceptions.forCall(call.arguments).timedOut(call.rule.name() + " " + describe(), cause));
    }

    private String describe() {
        return "timed out after " + Durations.format(limit);
    }
}
