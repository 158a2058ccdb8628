package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.internal.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A clock that two threads may use at once. Workers' tasks run where they are handed over. */
public final class ManualClock implements Clock {
    public final Scheduler scheduler = new Scheduler(this, Runnable::run, Runnable::run);

    private final Queue<Runnable> alarms = new ConcurrentLinkedQueue<>();
    private volatile long now;

    /** Rings the alarms that have been set so far, whatever their delay. Only one thread at a time may call it. */
    public void advance(Duration time) {
        now = nanos() + time.toNanos();
        for (Runnable alarm : List.copyOf(alarms)) {
            if (alarms.remove(alarm)) {
                alarm.run();
            }
        }
    }

    /** For a race whose window is too short to leave time for {@link #advance}. */
    public Runnable takeAlarm() {
        return alarms.remove();
    }

    public int pendingAlarms() {
        return alarms.size();
    }

    @Override
    public long nanos() {
        return now;
    }

    @Override
    public Alarm schedule(long delayNanos, Runnable task) {
        alarms.add(task);
        return () -> alarms.remove(task);
    }
}
