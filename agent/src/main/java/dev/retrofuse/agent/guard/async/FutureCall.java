package dev.retrofuse.agent.guard.async;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.retrofuse.agent.guard.call.AsyncSource;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Execution;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The futures of one call: its latest source, the one that the caller holds, and what passes between the two. */
final class FutureCall {
    /** What the body returned last. Where the caller is waiting for a source, it may be a fallback's. */
    volatile @Nullable Source source;

    /** A source that the caller holds, whose attempt has been cut short. */
    volatile @Nullable Source timedOut;

    /** What the body or a fallback returned that has no way to say when it ends. */
    volatile @Nullable Object unfollowed;

    /** The agent's own future, if the caller was given one. */
    volatile @Nullable Future<?> own;

    private final Call call;
    private final Thread caller = Thread.currentThread();

    /** Null unless it takes a source to know what the caller can be given. */
    private final @Nullable CountDownLatch sourceOrEnd;

    /** The agent has completed its future, which after a fault it may do before the source has ended. */
    private volatile boolean answered;

    /** Null unless the caller has ended that future first. */
    private volatile @Nullable Ending callersEnding;

    private volatile boolean callerInterrupts;

    FutureCall(Call call, boolean needsSource) {
        this.call = call;
        this.sourceOrEnd = needsSource ? new CountDownLatch(1) : null;
    }

    void setSource(Source latest) {
        source = latest;
        if (sourceOrEnd != null) {
            sourceOrEnd.countDown();
        }
    }

    /** Blocks through a queue or a delay that comes before any source, if it needs one. False if it is interrupted. */
    boolean awaitSource(Pending<Outcome> running) {
        CountDownLatch latch = sourceOrEnd;
        if (latch == null || source != null || running.now() != null) {
            return true;
        }
        running.subscribe(outcome -> latch.countDown(), fault -> latch.countDown());
        try {
            // A call that a fault has cut short may never count down.
            boolean over = false;
            while (!over) {
                over = latch.await(Execution.RECHECK_NANOS, NANOSECONDS) || call.isPastRecovery();
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Whether the caller is sure to be still in the method, with nothing chosen for it to return. */
    boolean isUnanswered() {
        return source == null && (sourceOrEnd != null || (own == null && caller.equals(Thread.currentThread())));
    }

    boolean isUnfollowed(Outcome outcome) {
        return unfollowed != null && outcome.value() == unfollowed;
    }

    /** For a caller that does not wait for the outcome. A fault on the way to it must still give the permit back. */
    void leaveToSource(Pending<Outcome> running) {
        call.whenEnded(running, outcome -> {
            Source late = timedOut;
            if (late != null && !outcome.isValue()) {
                end(late, new Ending(null, call.exceptionOf(outcome)), true);
            }
        });
    }

    /** Has the call's outcome complete this future, and returns what the caller is to get. */
    Object answerThrough(FutureKind kind, Future<?> future, Pending<Outcome> running) {
        own = future;
        call.whenEnded(running, outcome -> {
            answered = true;
            deliver(outcome, kind, future);
        });
        // Whether by cancel or by orTimeout, a caller that completes the future itself has stopped waiting.
        kind.whenDone(future, (value, error) -> {
            if (!answered && running.now() == null) {
                callersEnding = new Ending(value, error);
                call.cancel();
            }
        });
        Source latest = source;
        return kind.forCaller(future, latest == null ? null : latest.future, may -> callerInterrupts = may);
    }

    FutureKind.Listener reportingTo(AsyncSource ending) {
        return (value, error) -> {
            Ending callers = callersEnding;
            if (callers != null && !callers.isCancellation()) {
                ending.cancelled();
            } else if (error == null) {
                ending.gave(value, null);
            } else {
                ending.failed(error);
            }
        };
    }

    /** Ends a source that nobody waits for any more, in the way that the caller ended its own future if it did. */
    void stop(Source unwanted) {
        Ending callers = callersEnding;
        end(unwanted, callers, callers == null || callerInterrupts);
    }

    private static void end(Source source, @Nullable Ending how, boolean interrupt) {
        Exemption.asApp(() -> {
            try {
                if (how == null || how.isCancellation() || !source.kind.complete(source.future, how.value, how.error)) {
                    source.kind.cancel(source.future, interrupt);
                }
            } catch (RuntimeException readOnly) {
                Log.debug("a future could not be cancelled: " + Causes.describe(readOnly));
            }
        });
    }

    private void deliver(Outcome outcome, FutureKind kind, Future<?> future) {
        Throwable error = outcome.isValue() ? null : call.exceptionOf(outcome);
        Exemption.asApp(() -> {
            if (!kind.complete(future, outcome.value(), error) && error == null && future.isDone()) {
                FutureKind.read(future, (held, failure) -> {
                    if (failure != null || held != outcome.value()) {
                        outcome.discard();
                    }
                });
            }
        });
    }

    /** A future that the body or a fallback returned. */
    static final class Source {
        final Object future;
        final FutureKind kind;

        /** Null unless it was complete by then. */
        final @Nullable Outcome atOnce;

        Source(Object future, FutureKind kind, @Nullable Outcome atOnce) {
            this.future = future;
            this.kind = kind;
            this.atOnce = atOnce;
        }
    }

    private static final class Ending {
        final @Nullable Object value;
        final @Nullable Throwable error;

        Ending(@Nullable Object value, @Nullable Throwable error) {
            this.value = value;
            this.error = error;
        }

        boolean isCancellation() {
            return error instanceof CancellationException;
        }
    }
}
