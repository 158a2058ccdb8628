package dev.retrofuse.agent.guard.auto;

import static dev.retrofuse.agent.guard.auto.AutoBreaker.FEW;
import static dev.retrofuse.agent.guard.auto.AutoBreaker.TICK;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Compares the last few ticks with the baseline. It counts time in ticks and not by the clock, since a pause of the
 * whole JVM delays the ticks too, and so cannot look like a dependency's silence.
 */
final class Symptoms {
    private static final long LEAST_WINDOW = MILLISECONDS.toNanos(500);
    private static final long SLOW_UNTIL_KNOWN = SECONDS.toNanos(3);
    private static final int OVERDUE_ANSWERS = 12;

    private final Baseline usual;

    /** Answers and starts a second, over about the last half second, or the last usual latency if that is longer. */
    private double answerRate;

    private double startRate;
    private int runningBefore;
    private int silentTicks;
    private int overdueTicks;
    private int overdueAnswers;
    private volatile boolean slow;
    private boolean dead;
    private boolean behind;

    Symptoms(Baseline usual) {
        this.usual = usual;
    }

    void update(Answers.Tick tick, Answers answers, int running) {
        double weight = 1 - Math.exp(-(double) TICK / Math.max(LEAST_WINDOW, usual.latency()));
        double ticksASecond = (double) SECONDS.toNanos(1) / TICK;
        answerRate += weight * (tick.answers * ticksASecond - answerRate);
        startRate += weight * ((tick.answers + running - runningBefore) * ticksASecond - startRate);
        runningBefore = running;

        silentTicks = tick.answers == 0 && answers.unanswered() >= FEW ? silentTicks + 1 : 0;
        if (tick.successes > 0) {
            boolean overdue = tick.successNanos / tick.successes > usual.overdue();
            overdueTicks = overdue ? overdueTicks + 1 : 0;
            overdueAnswers = overdue ? overdueAnswers + tick.successes : 0;
        }
        dead = tick.anyFailed && tick.successes == 0 && answers.failuresInARow() >= usual.deadStreak();

        boolean crowded = running >= Math.max(FEW, 1.5 * usual.concurrency());
        // By Little's law, a call that starts now can expect to take running / answerRate.
        boolean threeTimesSlower = (double) running * SECONDS.toNanos(1) > 3 * answerRate * usual.latency();
        slow = usual.isKnown()
                ? crowded && threeTimesSlower && answerRate < usual.rate()
                : silentTicks * TICK >= SLOW_UNTIL_KNOWN;
        behind = crowded
                && overdueTicks >= 2
                && overdueAnswers >= OVERDUE_ANSWERS
                && answerRate < 0.8 * Math.max(startRate, usual.rate());
    }

    /** What was seen before the breaker last changed state must not change it again. */
    void startAfresh() {
        silentTicks = 0;
        overdueTicks = 0;
        overdueAnswers = 0;
        slow = false;
    }

    boolean isDead() {
        return dead;
    }

    boolean isHung() {
        return silentTicks * TICK >= usual.hang();
    }

    /** More calls than usual are running, each takes far longer, and fewer are answered. */
    boolean isSlow() {
        return slow;
    }

    /** Its answers come overdue, and more slowly than the calls do. */
    boolean isFallingBehind() {
        return behind;
    }

    double answerRate() {
        return answerRate;
    }
}
