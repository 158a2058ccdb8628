package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.guard.concurrent.Cancellation;
import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import dev.retrofuse.internal.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Call} and an {@link Attempt} have in common: they hold leases, wait, and can be cancelled. Policies work
 * on one in turn, so its fields need no locks even when they run on different threads.
 */
public abstract class Execution implements Lease {
    public static final long FOREVER = Long.MAX_VALUE;

    /** A waiter looks again this often by itself, in case whoever should have woken it ran out of stack or heap. */
    public static final long RECHECK_NANOS = SECONDS.toNanos(1);

    private final @Nullable Cancellation cancellation;
    private List<Lease> leases = Collections.emptyList();
    private volatile @Nullable Runnable blockedThread;

    Execution(ProtectedMethod method) {
        this.cancellation = method.adapter == null ? null : new Cancellation();
    }

    public final boolean isBlocking() {
        return cancellation == null;
    }

    /** Only async calls have one. A timeout cancels the attempt and leaves the call going. */
    public final Cancellation cancellation() {
        return requireNonNull(cancellation);
    }

    public final boolean isCancelled() {
        return cancellation != null && cancellation.isCancelled();
    }

    /** Has the lease released when this ends, however it ends. Call it before the lease takes anything. */
    public final void hold(Lease lease) {
        if (leases.isEmpty()) {
            leases = new ArrayList<>(2);
        }
        leases.add(lease);
    }

    /**
     * Waits for the signal, and completes it if the time or the caller's patience runs out first. An async call holds no
     * thread meanwhile, and goes on on a worker.
     */
    public final Pending<Wakeup> await(Promise<Wakeup> signal, long nanos) {
        if (cancellation == null) {
            return block(signal, nanos);
        }
        Promise<Wakeup> woken = new Promise<>();
        Clock.Alarm alarm = watch(signal, nanos, call().toWorker(() -> woken.complete(requireNonNull(signal.now()))));
        woken.whenDone(wakeup -> alarm.cancel());
        cancellation.onCancel(() -> signal.complete(Wakeup.CANCELLED));
        return woken;
    }

    public final Pending<Wakeup> pause(long nanos) {
        return nanos <= 0 ? Pending.of(Wakeup.TIME_UP) : await(new Promise<>(), nanos);
    }

    /** The same value, but whatever follows it runs on a worker, and never on the timer or in another call. */
    public final <T> Pending<T> onWorker(Pending<T> pending) {
        Promise<T> moved = new Promise<>();
        Runnable handOver = call().toWorker(() -> moved.complete(requireNonNull(pending.now())));
        pending.whenDone(value -> handOver.run());
        return moved;
    }

    abstract Call call();

    /** Releases every lease, even if one throws. */
    final void releaseLeases(int from) {
        if (from < leases.size()) {
            try {
                leases.get(from).release();
            } finally {
                releaseLeases(from + 1);
            }
        }
    }

    /** For a fault on another thread, after which the signal may never come. */
    final void wakeBlockedThread() {
        Runnable wake = blockedThread;
        if (wake != null) {
            wake.run();
        }
    }

    private Pending<Wakeup> block(Promise<Wakeup> signal, long nanos) {
        // A future rather than a latch, since it lets a fork-join pool make up for the thread that waits.
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        Runnable wake = () -> woken.complete(true);
        Clock.Alarm alarm = watch(signal, nanos, wake);
        blockedThread = wake;
        try {
            while (call().fault == null && !woken.isDone()) {
                waitAWhile(woken);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            signal.complete(Wakeup.CANCELLED);
        } catch (ExecutionException e) {
            throw new IllegalStateException("it only ever completes normally", e);
        }
        alarm.cancel();
        if (signal.now() == null) {
            throw new IllegalStateException("the call was cut short on another thread", call().fault);
        }
        return signal;
    }

    /** A thread that overflows as it completes a future can lose the waiter, and completing it again then wakes nobody. */
    private static void waitAWhile(CompletableFuture<?> woken) throws InterruptedException, ExecutionException {
        try {
            woken.get(RECHECK_NANOS, NANOSECONDS);
        } catch (TimeoutException notYet) {
            // The caller looks again.
        }
    }

    /** The alarm wakes the waiter even if the signal has come, since whoever sent it may have had no stack for that. */
    private Clock.Alarm watch(Promise<Wakeup> signal, long nanos, Runnable wake) {
        Runnable timeUp = () -> {
            if (!signal.complete(Wakeup.TIME_UP)) {
                wake.run();
            }
        };
        Clock.Alarm alarm =
                nanos == FOREVER ? Clock.Alarm.NONE : call().method.scheduler.schedule(nanos, timeUp);
        signal.whenDone(wakeup -> wake.run());
        return alarm;
    }
}
