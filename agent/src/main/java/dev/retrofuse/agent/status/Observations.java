package dev.retrofuse.agent.status;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Statistics for choosing thresholds. They cover every call that ran, also those that observe mode let through. */
public final class Observations {
    /** Eight buckets to each doubling, so a percentile is at most an eighth too high. */
    private static final int SUB_BITS = 3;

    private static final int BUCKETS = 32 << SUB_BITS;

    private final AtomicLongArray microseconds = new AtomicLongArray(BUCKETS);
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong ignored = new AtomicLong();
    private final AtomicInteger streak = new AtomicInteger();
    private final AtomicInteger longestStreak = new AtomicInteger();
    private final AtomicInteger peakConcurrency = new AtomicInteger();

    public void started(int inFlight) {
        raise(peakConcurrency, inFlight);
    }

    public void ended(long nanos, boolean failed, boolean succeeded) {
        microseconds.incrementAndGet(bucketOf(nanos / 1000));
        if (failed) {
            failures.incrementAndGet();
            raise(longestStreak, streak.incrementAndGet());
        } else if (!succeeded) {
            ignored.incrementAndGet();
        } else if (streak.get() != 0) {
            streak.set(0);
        }
    }

    public long calls() {
        long calls = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            calls += microseconds.get(bucket);
        }
        return calls;
    }

    /** In percent of the calls that succeeded or failed. */
    public double failureRate() {
        long failed = failures.get();
        return failed == 0 ? 0 : 100.0 * failed / Math.max(failed, calls() - ignored.get());
    }

    public int longestFailureStreak() {
        return longestStreak.get();
    }

    public int peakConcurrency() {
        return peakConcurrency.get();
    }

    /** The latency at this quantile (0 to 1), rounded up; zero before the first call. */
    public Duration latency(double quantile) {
        long wanted = (long) Math.ceil(calls() * quantile);
        long seen = 0;
        int bucket = 0;
        while (bucket < BUCKETS && seen < wanted) {
            seen += microseconds.get(bucket++);
        }
        return Duration.ofNanos(lowestIn(bucket) * 1000);
    }

    private static int bucketOf(long micros) {
        int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(micros) - SUB_BITS);
        return (int) Math.max(0, Math.min(BUCKETS - 1, ((long) shift << SUB_BITS) + (micros >> shift)));
    }

    private static long lowestIn(int bucket) {
        int shift = Math.max(0, (bucket >> SUB_BITS) - 1);
        return (long) (bucket - (shift << SUB_BITS)) << shift;
    }

    private static void raise(AtomicInteger highest, int value) {
        if (value > highest.get()) {
            highest.accumulateAndGet(value, Math::max);
        }
    }
}
