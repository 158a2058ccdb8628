package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.internal.Deadlines;
import dev.retrofuse.internal.Durations;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Ticket;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Counts an attempt as failed at its deadline, and then frees its caller as far as the mode allows. */
public final class Timeout {
    /** A dependency that hangs for good can take this many threads of each rule, and no more. */
    private static final int MAX_BODIES_ON_WORKERS = 256;

    private static final Outcome NO_WORKER = Outcome.deferred(
            Kind.REJECTED,
            own -> own.rejected("all " + MAX_BODIES_ON_WORKERS + " of the rule's abandon workers are busy"));

    private final Duration limit;
    private final boolean abandons;
    private final Scheduler scheduler;
    private final Deadlines deadlines;

    public Timeout(Duration limit, boolean abandons, Scheduler scheduler) {
        this.limit = limit;
        this.abandons = abandons;
        this.scheduler = scheduler;
        this.deadlines = new Deadlines(scheduler.clock, limit);
    }

    Step<Attempt> around(Step<Attempt> body, boolean observing, boolean async) {
        if (observing) {
            return attempt -> {
                Watch watch = observe(attempt);
                Pending ran = body.run(attempt);
                ran.whenDone(outcome -> watch.stop());
                return ran;
            };
        }
        if (async) {
            return attempt -> runAsync(attempt, body);
        }
        return abandons ? attempt -> runOnWorker(attempt, body) : attempt -> runInterruptibly(attempt, body);
    }

    /** Counts the failure and leaves the call alone. */
    Watch observe(Attempt attempt) {
        return watch(attempt, () -> {});
    }

    long nanos() {
        return limit.toNanos();
    }

    Outcome expired(Call call, @Nullable Throwable cause) {
        return Outcome.threw(Kind.FAILURE, call.guard.exceptions.timedOut(call.rule.name() + " " + describe(), cause));
    }

    private Pending runInterruptibly(Attempt attempt, Step<Attempt> body) {
        Thread caller = Thread.currentThread();
        AtomicBoolean ourInterrupt = new AtomicBoolean();
        Watch watch = watch(attempt, () -> {
            if (!caller.isInterrupted()) {
                ourInterrupt.set(true);
                caller.interrupt();
            }
        });
        Outcome ran;
        boolean inTime;
        try {
            ran = requireNonNull(body.run(attempt).now());
        } finally {
            inTime = watch.stop();
            if (ourInterrupt.get()) {
                Thread.interrupted();
            }
        }
        if (inTime || !ourInterrupt.get() || ran.thrown() instanceof Error) {
            return inTime || ran.kind == Kind.IGNORED ? ran : ran.countedAs(Kind.CANCELLED);
        }
        // A value that comes late is still the answer. The ticket has counted the failure already.
        return ran.isValue() ? ran.countedAs(Kind.SUCCESS) : expired(attempt.call, ran.thrown());
    }

    private Pending runOnWorker(Attempt attempt, Step<Attempt> body) {
        AtomicInteger busy = attempt.rule.bodiesOnWorkers;
        if (busy.incrementAndGet() > MAX_BODIES_ON_WORKERS) {
            busy.decrementAndGet();
            return NO_WORKER;
        }
        Promise first = new Promise();
        Promise ran = new Promise();
        Worker worker = new Worker(() -> {
            ran.completeWith(() -> body.run(attempt), Outcome.SKIPPED);
            busy.decrementAndGet();
        });
        Watch watch = watch(attempt, () -> first.complete(Outcome.TIME_UP));
        try {
            scheduler.runBody(worker);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            busy.decrementAndGet();
            watch.stop();
            return NO_WORKER;
        }
        passOnIfInTime(ran, watch, first);
        return attempt.call.await(first, Call.FOREVER).then(outcome -> {
            if (outcome == Outcome.GAVE_UP) {
                worker.interrupt();
                leaveRunning(attempt, ran);
            }
            return outcome == Outcome.TIME_UP ? abandon(attempt, ran) : outcome;
        });
    }

    private Pending runAsync(Attempt attempt, Step<Attempt> body) {
        Promise first = new Promise();
        Promise ran = new Promise();
        Promise timeUp = new Promise();
        scheduler
                .onWorker(timeUp)
                .whenDone(signal -> first.completeWith(
                        () -> {
                            if (abandons) {
                                return abandon(attempt, ran);
                            }
                            attempt.cancellation().cancel();
                            ran.whenDone(Outcome::discard);
                            return expired(attempt.call, null);
                        },
                        signal));
        passOnIfInTime(ran, watch(attempt, () -> timeUp.complete(Outcome.TIME_UP)), first);
        body.run(attempt).whenDone(ran::complete);
        return first;
    }

    private static void passOnIfInTime(Promise ran, Watch watch, Promise first) {
        ran.whenDone(outcome -> {
            if (watch.stop()) {
                first.complete(outcome);
            }
        });
    }

    private Outcome abandon(Attempt attempt, Promise ran) {
        leaveRunning(attempt, ran);
        return expired(attempt.call, null);
    }

    /** The body keeps a share in the ticket, and so its concurrency slot, until it ends. */
    private static void leaveRunning(Attempt attempt, Promise ran) {
        Ticket ticket = attempt.ticket();
        ticket.join();
        attempt.call.straggler = ran;
        ran.whenDone(late -> {
            late.discard();
            ticket.release();
        });
    }

    private Watch watch(Attempt attempt, Runnable onExpiry) {
        Rule rule = attempt.rule;
        Watch watch = new Watch(attempt.ticket(), () -> Failure.of(rule.name(), describe()), onExpiry);
        attempt.watch = watch;
        watch.start(deadlines, scheduler.clock.nanos());
        return watch;
    }

    private String describe() {
        return "timed out after " + Durations.format(limit);
    }

    /** A body on another thread, which its caller's interrupt reaches as it would have without the agent. */
    private static final class Worker implements Runnable {
        private final Runnable body;
        private @Nullable Thread thread;
        private boolean interrupted;

        Worker(Runnable body) {
            this.body = body;
        }

        @Override
        public void run() {
            runOn(Thread.currentThread());
            try {
                body.run();
            } finally {
                runOn(null);
            }
        }

        synchronized void interrupt() {
            interrupted = true;
            runOn(thread);
        }

        private synchronized void runOn(@Nullable Thread current) {
            thread = current;
            if (interrupted && current != null) {
                current.interrupt();
            }
        }
    }
}
