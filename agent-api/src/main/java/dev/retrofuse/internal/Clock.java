package dev.retrofuse.internal;

/** Monotonic time and alarms. Tests supply their own, and so never sleep. */
public interface Clock {
    Clock SYSTEM = new SystemClock(new DaemonThreads("retrofuse-timer"));

    long nanos();

    /** Runs the task after the delay, on a thread that all alarms share: it must be quick and run no app code. If it runs out of heap, it is run again. */
    Alarm schedule(long delayNanos, Runnable task);

    /** A task that has not run yet. */
    interface Alarm {
        Alarm NONE = () -> {};

        /** Forgets the task. One that has already started runs on. */
        void cancel();
    }
}
