package dev.retrofuse.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * {@link System#nanoTime} and one daemon thread, which exists only while an alarm is pending.
 *
 * <p>Callers only add to a lock-free inbox, and the thread alone sorts the alarms. The JDK's scheduled executor sorts
 * them on the caller's thread, where a stack overflow can leave its queue broken for every later alarm.
 */
public final class SystemClock implements Clock {
    private static final long IDLE_NANOS = SECONDS.toNanos(1);
    private static final long FULL_HEAP_PAUSE_NANOS = MILLISECONDS.toNanos(50);

    /** Over a century, and far enough from overflow that any two times can be subtracted. */
    private static final long LONGEST_DELAY = Long.MAX_VALUE / 4;

    private final ThreadFactory threads;
    private final AtomicLong sequence = new AtomicLong();

    /** An alarm comes through here when it is set, and again if it is cancelled. */
    private final Queue<Task> inbox = new ConcurrentLinkedQueue<>();

    /** Guarded by this clock's monitor. */
    private @Nullable Thread timer;

    public SystemClock(ThreadFactory threads) {
        this.threads = threads;
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public Alarm schedule(long delayNanos, Runnable action) {
        Task task = new Task(nanos() + Math.min(delayNanos, LONGEST_DELAY), action);
        inbox.add(task);
        try {
            LockSupport.unpark(startedTimer());
        } catch (RuntimeException | Error noThread) {
            task.action = null;
            inbox.remove(task);
            throw noThread;
        }
        return task;
    }

    private synchronized Thread startedTimer() {
        if (timer == null) {
            Thread started = threads.newThread(this::runAlarms);
            started.start();
            timer = started;
        }
        return timer;
    }

    private synchronized boolean isTimer() {
        return Thread.currentThread().equals(timer);
    }

    private synchronized boolean stopIfIdle() {
        if (inbox.isEmpty()) {
            timer = null;
        }
        return timer == null;
    }

    private void runAlarms() {
        TreeSet<Task> pending = null;
        // A start that threw may have left a thread running which is not the timer.
        boolean running = isTimer();
        while (running) {
            try {
                pending = pending == null ? new TreeSet<>() : pending;
                running = runNext(pending);
            } catch (OutOfMemoryError passing) {
                LockSupport.parkNanos(FULL_HEAP_PAUSE_NANOS);
            }
        }
    }

    /** False once there has been nothing to wait for. Each task leaves its queue last, so a full heap loses none. */
    private boolean runNext(NavigableSet<Task> pending) {
        for (Task task = inbox.peek(); task != null; inbox.remove(), task = inbox.peek()) {
            if (task.action != null) {
                pending.add(task);
            } else {
                pending.remove(task);
            }
        }
        Task next = pending.isEmpty() ? null : pending.first();
        long wait = next == null ? IDLE_NANOS : next.due - nanos();
        if (next != null && wait <= 0) {
            next.run();
            pending.pollFirst();
            return true;
        }
        Thread.interrupted();
        LockSupport.parkNanos(Math.min(wait, IDLE_NANOS));
        return next != null || !stopIfIdle();
    }

    private final class Task implements Alarm, Comparable<Task> {
        /** Enough for a heap that stays full for seconds, and an end for a task that can never succeed. */
        private static final int MAX_RUNS = 100;

        final long due;
        private final long order = sequence.getAndIncrement();
        volatile @Nullable Runnable action;
        private int runs;

        Task(long due, Runnable action) {
            this.due = due;
            this.action = action;
        }

        void run() {
            Runnable current = action;
            try {
                if (current != null && runs++ < MAX_RUNS) {
                    current.run();
                }
            } catch (OutOfMemoryError tryAgain) {
                throw tryAgain;
            } catch (RuntimeException | Error itsOwnFault) {
                // The other alarms must still run, and there is no log at this level.
            }
            action = null;
        }

        @Override
        public void cancel() {
            if (action != null) {
                action = null;
                inbox.add(this);
            }
        }

        @Override
        public int compareTo(Task other) {
            return due != other.due ? Long.signum(due - other.due) : Long.compare(order, other.order);
        }
    }
}
