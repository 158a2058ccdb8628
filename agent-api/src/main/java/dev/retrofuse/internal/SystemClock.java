package dev.retrofuse.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** {@link System#nanoTime} and one daemon thread, which exists only while an alarm is pending. */
final class SystemClock implements Clock {
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, new DaemonThreads("retrofuse-timer"));

    SystemClock() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(2, SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public Alarm schedule(long delayNanos, Runnable task) {
        Future<?> scheduled = timer.schedule(task, delayNanos, NANOSECONDS);
        return () -> scheduled.cancel(false);
    }
}
