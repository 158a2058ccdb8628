package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What calls tell an auto breaker as they start and end. An <i>answer</i> is a success, or any other ending that came
 * quickly. A race can lose an update to a streak or a maximum, which only delays a decision by a call.
 */
final class Answers {
    private static final int SUM_BITS = 40;
    private static final long LONGEST_MICROS = 1L << 28;

    /** Calls that have started since the last answer. */
    private final AtomicInteger unanswered = new AtomicInteger();

    private volatile long silentSince;
    private final AtomicInteger failuresInARow = new AtomicInteger();

    // The rest are since the last tick.
    /** The count of successes, above the sum of their microseconds. */
    private final AtomicLong successes = new AtomicLong();

    private final AtomicInteger otherAnswers = new AtomicInteger();
    private volatile boolean anyFailed;
    private volatile long slowestSuccess;
    private volatile int longestEndedStreak;

    void started(long now) {
        if (unanswered.get() == 0) {
            silentSince = now;
        }
        unanswered.incrementAndGet();
    }

    /** The call did not happen after all. */
    void withdrawn() {
        unanswered.updateAndGet(calls -> Math.max(0, calls - 1));
    }

    void succeeded(long nanos) {
        successes.addAndGet((1L << SUM_BITS) + Math.min(NANOSECONDS.toMicros(nanos), LONGEST_MICROS));
        if (nanos > slowestSuccess) {
            slowestSuccess = nanos;
        }
        if (failuresInARow.get() != 0) {
            longestEndedStreak = Math.max(longestEndedStreak, failuresInARow.getAndSet(0));
        }
        endSilence();
    }

    void failed() {
        failuresInARow.incrementAndGet();
        anyFailed = true;
    }

    void answeredOtherwise() {
        otherAnswers.incrementAndGet();
        endSilence();
    }

    void endSilence() {
        unanswered.lazySet(0);
    }

    void forgetFailures() {
        failuresInARow.set(0);
    }

    int unanswered() {
        return unanswered.get();
    }

    /** How long the first of the unanswered calls has waited. */
    long silence(long now) {
        return unanswered.get() == 0 ? 0 : now - silentSince;
    }

    int failuresInARow() {
        return failuresInARow.get();
    }

    Tick takeTick() {
        Tick tick = new Tick();
        long packed = successes.getAndSet(0);
        tick.successes = (int) (packed >>> SUM_BITS);
        tick.successNanos = MICROSECONDS.toNanos(packed & ((1L << SUM_BITS) - 1));
        tick.answers = tick.successes + otherAnswers.getAndSet(0);
        tick.anyFailed = anyFailed;
        tick.slowestSuccess = slowestSuccess;
        tick.longestEndedStreak = longestEndedStreak;
        anyFailed = false;
        slowestSuccess = 0;
        longestEndedStreak = 0;
        return tick;
    }

    /** The calls that ended between two ticks. */
    static final class Tick {
        int answers;
        int successes;
        long successNanos;
        long slowestSuccess;
        boolean anyFailed;

        /** The most failures in a row that a success followed. */
        int longestEndedStreak;
    }
}
