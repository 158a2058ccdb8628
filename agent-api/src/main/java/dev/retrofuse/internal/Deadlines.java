package dev.retrofuse.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Alarms that all have the same delay and are nearly always cancelled: one per call, for a timeout or a slow-call
 * limit. Setting and cancelling one takes constant time, and wakes no thread.
 *
 * <p>Equal delays expire in the order in which they were set, so each lane is a plain linked list, oldest first.
 * Threads spread over the lanes. The invariants, both under the lane's lock:
 *
 * <ul>
 *   <li>A deadline is in its lane exactly until it is cancelled or taken to be run, so an ended call leaves nothing.
 *   <li>A lane that is not empty has one sweep scheduled, no later than its first deadline. If the JVM has no heap or
 *       thread left for that, the next deadline to be set schedules it.
 * </ul>
 */
public final class Deadlines {
    private static final int LANES = Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 2;

    /** An idle lane lets go of the clock this soon, so a long timeout keeps no thread alive. */
    private static final long LONGEST_SWEEP_NANOS = 1_000_000_000;

    private final Clock clock;
    private final long delayNanos;
    private final AtomicReferenceArray<Lane> lanes = new AtomicReferenceArray<>(LANES);

    public Deadlines(Clock clock, Duration delay) {
        this.clock = clock;
        this.delayNanos = delay.toNanos();
    }

    /** Runs the task on the clock's thread after the delay, counted from the clock reading {@code now}. */
    public Clock.Alarm set(long now, Runnable task) {
        int index = (int) Thread.currentThread().getId() & (LANES - 1);
        if (lanes.get(index) == null) {
            lanes.compareAndSet(index, null, new Lane());
        }
        Lane lane = requireNonNull(lanes.get(index));
        Deadline deadline = new Deadline(lane, now + delayNanos, task);
        lane.add(deadline);
        return deadline;
    }

    private static final class Deadline implements Clock.Alarm {
        final Lane lane;
        final long due;
        final Runnable task;
        Deadline previous = this;
        Deadline next = this;

        Deadline(Lane lane, long due, Runnable task) {
            this.lane = lane;
            this.due = due;
            this.task = task;
        }

        @Override
        public void cancel() {
            lane.remove(this);
        }
    }

    private final class Lane {
        private final Deadline ends = new Deadline(this, 0, () -> {});
        private boolean sweepScheduled;

        void add(Deadline deadline) {
            boolean first;
            long soonest;
            synchronized (this) {
                deadline.previous = ends.previous;
                deadline.next = ends;
                ends.previous.next = deadline;
                ends.previous = deadline;
                first = !sweepScheduled;
                sweepScheduled = true;
                soonest = ends.next.due;
            }
            try {
                if (first) {
                    sweepIn(soonest - clock.nanos());
                }
            } catch (RuntimeException | Error noAlarm) {
                // Before any call, which a full stack would refuse. Left set, no deadline of this lane would expire.
                synchronized (this) {
                    sweepScheduled &= !first;
                }
                // Its caller gets no alarm to cancel, so it would expire long after the call had ended.
                remove(deadline);
                throw noAlarm;
            }
        }

        synchronized void remove(Deadline deadline) {
            deadline.previous.next = deadline.next;
            deadline.next.previous = deadline.previous;
            deadline.previous = deadline;
            deadline.next = deadline;
        }

        private void sweep() {
            boolean scheduled = false;
            try {
                try {
                    for (Deadline due = takeDue(); due != null; due = takeDue()) {
                        due.task.run();
                    }
                } finally {
                    scheduleNextSweep();
                    scheduled = true;
                }
            } finally {
                synchronized (this) {
                    sweepScheduled &= scheduled;
                }
            }
        }

        private synchronized @Nullable Deadline takeDue() {
            Deadline first = ends.next;
            if (first == ends || first.due - clock.nanos() > 0) {
                return null;
            }
            remove(first);
            return first;
        }

        private void scheduleNextSweep() {
            long due;
            synchronized (this) {
                sweepScheduled = ends.next != ends;
                if (!sweepScheduled) {
                    return;
                }
                due = ends.next.due;
            }
            sweepIn(due - clock.nanos());
        }

        private void sweepIn(long nanos) {
            clock.schedule(Math.min(nanos, LONGEST_SWEEP_NANOS), this::sweep);
        }
    }
}
