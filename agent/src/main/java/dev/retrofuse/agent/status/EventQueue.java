package dev.retrofuse.agent.status;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Transition;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/** The events that are waiting for one observer, and the thread that delivers them. It ends when idle. */
final class EventQueue {
    private static final int MAX_EVENTS = 10_000;

    final AgentRegistry.Observer observer;
    private final Executor thread;
    private final AtomicBoolean changeQueued = new AtomicBoolean();
    private volatile boolean closed;

    EventQueue(AgentRegistry.Observer observer, ThreadFactory threads) {
        this.observer = observer;
        this.thread = new ThreadPoolExecutor(0, 1, 2, SECONDS, new LinkedBlockingQueue<>(MAX_EVENTS), threads);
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

    private boolean enqueue(Runnable event) {
        try {
            thread.execute(() -> deliver(event));
            return true;
        } catch (RejectedExecutionException | OutOfMemoryError stuckListenerOrNoThread) {
            Log.fault("queueing an event for the listeners", stuckListenerOrNoThread);
            return false;
        }
    }

    private void deliver(Runnable event) {
        try {
            if (!closed) {
                event.run();
            }
        } catch (Throwable fault) {
            Log.fault("telling a listener", fault);
        }
    }
}
