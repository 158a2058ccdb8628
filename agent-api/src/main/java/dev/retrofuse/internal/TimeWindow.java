package dev.retrofuse.internal;

import java.time.Duration;

/** The outcomes of the latest stretch of time. They leave it in steps of a twentieth of its length. */
final class TimeWindow extends Window {
    private static final int BUCKETS = 20;

    private final Clock clock;
    private final long origin;
    private final long bucketNanos;
    private final long[] callsIn = new long[BUCKETS];
    private final long[] failuresIn = new long[BUCKETS];
    private long newestBucket;

    TimeWindow(Duration length, Clock clock) {
        this.clock = clock;
        this.origin = clock.nanos();
        this.bucketNanos = Math.max(1, length.toNanos() / BUCKETS);
    }

    @Override
    boolean isFullOfSuccesses() {
        return false;
    }

    @Override
    void add(boolean failed) {
        long bucket = (clock.nanos() - origin) / bucketNanos;
        for (long reused = Math.max(newestBucket, bucket - BUCKETS) + 1; reused <= bucket; reused++) {
            empty((int) (reused % BUCKETS));
        }
        newestBucket = bucket;
        int index = (int) (bucket % BUCKETS);
        callsIn[index]++;
        calls++;
        if (failed) {
            failuresIn[index]++;
            failures++;
        }
    }

    private void empty(int index) {
        calls -= callsIn[index];
        failures -= failuresIn[index];
        callsIn[index] = 0;
        failuresIn[index] = 0;
    }
}
