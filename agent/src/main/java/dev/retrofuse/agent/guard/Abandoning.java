package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Ticket;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs the body on a worker, and at the deadline leaves it there. */
final class Abandoning implements Step<Attempt> {
    /** A dependency that hangs for good can take this many threads of each rule, and no more. */
    private static final int MAX_WORKERS = 256;

    private static final Outcome NO_WORKER = Outcome.deferred(
            Outcome.Kind.REJECTED,
            own -> own.rejected("all " + MAX_WORKERS + " of the rule's abandon workers are busy"));

    private final Timeout timeout;
    private final Step<Attempt> body;

    Abandoning(Timeout timeout, Step<Attempt> body) {
        this.timeout = timeout;
        this.body = body;
    }

    @Override
    public Pending run(Attempt attempt) {
        Call call = attempt.call;
        AtomicInteger busy = attempt.rule.bodiesOnWorkers;
        if (busy.incrementAndGet() > MAX_WORKERS) {
            busy.decrementAndGet();
            return NO_WORKER;
        }
        Promise first = new Promise();
        Promise ran = new Promise();
        Worker worker = new Worker(() -> {
            ran.completeWith(() -> body.run(attempt), Outcome.SKIPPED);
            busy.decrementAndGet();
        });
        Watch watch = timeout.watch(attempt, () -> first.complete(Outcome.TIME_UP));
        try {
            call.guard.scheduler.runBody(worker);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            busy.decrementAndGet();
            watch.stop();
            return NO_WORKER;
        }
        watch.passOnIfInTime(ran, first);
        Pending waited = call.blocks() ? call.await(first, Call.FOREVER) : call.guard.scheduler.onWorker(first);
        return waited.then(outcome -> {
            if (outcome == Outcome.TIME_UP) {
                leaveRunning(attempt, ran);
                return timeout.expired(call, null);
            }
            if (outcome == Outcome.GAVE_UP && call.blocks()) {
                worker.interrupt();
                leaveRunning(attempt, ran);
            }
            return outcome;
        });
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
