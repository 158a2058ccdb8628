package dev.retrofuse.agent.guard.auto;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Decides which calls auto times. Two readings of the clock are nothing beside a call over a network, but much beside a
 * very quick one. So while calls are both very quick and very many, only a random few of those that run alone are timed.
 * Every call is still counted, and a hang is seen as soon, since a call that finds another unanswered is always timed.
 */
final class Sampling {
    private static final int ONE_IN = 16;

    /** In one tick, so some thousand a second. */
    private static final int MANY_CALLS = 256;

    private static final long QUICK_NANOS = MILLISECONDS.toNanos(1);

    private volatile boolean on;

    boolean isOn() {
        return on;
    }

    void update(Answers.Tick tick, boolean healthy) {
        on = healthy
                && !tick.anyFailed
                && tick.successes >= MANY_CALLS
                && tick.successNanos / tick.successes < QUICK_NANOS;
    }

    /** How many calls the next one's time is to stand for; zero if it is not to be timed. */
    int nextWeight(int unanswered) {
        if (!on || unanswered > 0) {
            return 1;
        }
        return ThreadLocalRandom.current().nextInt(ONE_IN) == 0 ? ONE_IN : 0;
    }
}
