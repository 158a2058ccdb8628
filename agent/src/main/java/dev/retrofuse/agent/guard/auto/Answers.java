package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * What calls tell an auto breaker as they start and end. An <i>answer</i> is a success, or any other ending that came
 * quickly. A race can lose an update to a streak or a maximum, which only delays a decision by a call.
 */
final class Answers {
    private static final int SUM_BITS = 40;
    private static final long LONGEST_MICROS = 1L << 28;

    // What every call writes is in fields of this one object, so that it shares a cache line.
    private static final AtomicIntegerFieldUpdater<Answers> UNANSWERED =
            AtomicIntegerFieldUpdater.newUpdater(Answers.class, "unanswered");
    private static final AtomicLongFieldUpdater<Answers> SILENT_SINCE =
            AtomicLongFieldUpdater.newUpdater(Answers.class, "silentSince");
    private static final AtomicLongFieldUpdater<Answers> SUCCESSES =
            AtomicLongFieldUpdater.newUpdater(Answers.class, "successes");

    /** Calls that have started since the last answer. */
    private volatile int unanswered;

    private volatile long silentSince;
    private final AtomicInteger failuresInARow = new AtomicInteger();

    // The rest are since the last tick.
    /** The count of successes, above the sum of their microseconds. */
    @SuppressWarnings("UnusedVariable") // SUCCESSES reads it.
    private volatile long successes;

    private final AtomicInteger otherAnswers = new AtomicInteger();
    private volatile boolean anyFailed;
    private volatile long slowestSuccess;
    private volatile int longestEndedStreak;

    /** @param mayBeUntimed whether the unanswered calls before this one may have started without a look at the clock */
    void started(long now, boolean mayBeUntimed) {
        if (unanswered < (mayBeUntimed ? AutoBreaker.FEW : 1)) {
            SILENT_SINCE.lazySet(this, now);
        }
        startedUntimed();
    }

    void startedUntimed() {
        UNANSWERED.incrementAndGet(this);
    }

    /** The call did not happen after all. */
    void withdrawn() {
        UNANSWERED.updateAndGet(this, calls -> Math.max(0, calls - 1));
    }

    /** @param weight how many calls its time stands for in the mean */
    void succeeded(long nanos, int weight) {
        SUCCESSES.addAndGet(this, (1L << SUM_BITS) + Math.min(weight * (nanos / 1000), LONGEST_MICROS));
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
        UNANSWERED.lazySet(this, 0);
    }

    void forgetFailures() {
        failuresInARow.set(0);
    }

    int unanswered() {
        return unanswered;
    }

    /** How long the first of the unanswered calls has waited. */
    long silence(long now) {
        return unanswered == 0 ? 0 : now - silentSince;
    }

    int failuresInARow() {
        return failuresInARow.get();
    }

    Tick takeTick() {
        Tick tick = new Tick();
        long packed = SUCCESSES.getAndSet(this, 0);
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
