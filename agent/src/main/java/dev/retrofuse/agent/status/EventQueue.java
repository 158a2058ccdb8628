package dev.retrofuse.agent.status;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Transition;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The events that are waiting for one observer, and the thread that delivers them. It ends when idle.
 *
 * <p>It is not an executor, because the app's threads add to it, and a {@code StackOverflowError} inside a JDK queue can
 * stall that queue for good.
 */
final class EventQueue {
    private static final int MAX_EVENTS = 10_000;
    private static final long IDLE_MILLIS = 2_000;

    final AgentRegistry.Observer observer;
    private final ThreadFactory threads;
    private final AtomicBoolean changeQueued = new AtomicBoolean();
    private volatile boolean closed;

    /** This and the rest are guarded by the monitor, which no listener runs under. */
    private @Nullable Thread thread;

    private @Nullable Event oldest;
    private @Nullable Event newest;
    private int size;

    EventQueue(AgentRegistry.Observer observer, ThreadFactory threads) {
        this.observer = observer;
        this.threads = threads;
    }

    void announce(Transition transition) {
        enqueue(() -> observer.onTransition(transition));
    }

    void membersChanged() {
        if (changeQueued.get()) {
            return;
        }
        Runnable change = () -> {
            changeQueued.set(false);
            observer.onMembersChanged();
        };
        if (changeQueued.compareAndSet(false, true) && !enqueue(change)) {
            changeQueued.set(false);
        }
    }

    /** Drops what is still queued. */
    void close() {
        closed = true;
    }

    private boolean enqueue(Runnable action) {
        try {
            add(new Event(action));
            return true;
        } catch (RejectedExecutionException | OutOfMemoryError stuckListenerOrNoThread) {
            Log.fault("queueing an event for the listeners", stuckListenerOrNoThread);
            return false;
        }
    }

    private synchronized void add(Event event) {
        if (size >= MAX_EVENTS) {
            throw new RejectedExecutionException(size + " events are waiting");
        }
        if (thread == null || !thread.isAlive()) {
            Thread started = threads.newThread(this::deliverUntilIdle);
            started.start();
            thread = started;
        }
        notifyAll();
        // Nothing from here on calls a method, so nothing can overflow.
        if (newest == null) {
            oldest = event;
        } else {
            newest.next = event;
        }
        newest = event;
        size++;
    }

    private void deliverUntilIdle() {
        for (Event event = take(); event != null; event = take()) {
            try {
                if (!closed) {
                    // An earlier listener may have left one.
                    Thread.interrupted();
                    event.action.run();
                }
            } catch (Throwable fault) {
                Log.fault("telling a listener", fault);
            }
        }
    }

    /** Null if the calling thread is to end. */
    @SuppressWarnings("WaitNotInLoop") // Waking early only ends the thread sooner.
    private synchronized @Nullable Event take() {
        if (!Thread.currentThread().equals(thread)) {
            // The caller that started this thread overflowed just after, and another may have been started since.
            return null;
        }
        if (oldest == null) {
            try {
                wait(IDLE_MILLIS);
            } catch (InterruptedException byTheApp) {
                // The same as waking early.
            }
        }
        Event event = oldest;
        if (event == null) {
            thread = null;
            return null;
        }
        oldest = event.next;
        newest = oldest == null ? null : newest;
        size--;
        return event;
    }

    private static final class Event {
        final Runnable action;

        @Nullable
        Event next;

        Event(Runnable action) {
            this.action = action;
        }
    }
}
