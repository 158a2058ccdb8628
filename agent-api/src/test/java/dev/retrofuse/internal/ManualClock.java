package dev.retrofuse.internal;

import java.time.Duration;
import java.util.Comparator;
import java.util.TreeSet;

/** Time that moves only when a test says so. Alarms run on the test's thread, each at its own moment. */
final class ManualClock implements Clock {
    private record Scheduled(long due, long order, Runnable task) {}

    // Near the end of the range, so that every test also crosses the point where nanoTime wraps.
    private static final long ORIGIN = Long.MAX_VALUE - 5_000_000_000L;

    private final TreeSet<Scheduled> alarms =
            new TreeSet<>(Comparator.comparingLong(Scheduled::due).thenComparingLong(Scheduled::order));
    boolean outOfMemory;

    private long elapsed;
    private long scheduled;

    @Override
    public long nanos() {
        return ORIGIN + elapsed;
    }

    @Override
    public Alarm schedule(long delayNanos, Runnable task) {
        if (outOfMemory) {
            throw new OutOfMemoryError();
        }
        Scheduled alarm = new Scheduled(elapsed + Math.max(0, delayNanos), scheduled++, task);
        alarms.add(alarm);
        return () -> alarms.remove(alarm);
    }

    void advance(Duration time) {
        long end = elapsed + time.toNanos();
        while (!alarms.isEmpty() && alarms.first().due() <= end) {
            elapsed = alarms.first().due();
            alarms.pollFirst().task().run();
        }
        elapsed = end;
    }

    int pendingAlarms() {
        return alarms.size();
    }
}
