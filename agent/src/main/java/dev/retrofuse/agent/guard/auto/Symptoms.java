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
    private static final double TICKS_A_SECOND = (double) SECONDS.toNanos(1) / TICK;
    private static final long LEAST_WINDOW = MILLISECONDS.toNanos(500);
    private static final long SLOW_UNTIL_KNOWN = MILLISECONDS.toNanos(2750);

    /** After this many, the ages of the calls tell whether a crowd is a burst or a hang. */
    private static final int TICKS_TO_JUDGE_A_CROWD = 4;

    private final Baseline usual;
    private final Answers answers;
    private final RunningCalls running;

    /** When a call first came and found the present silence. */
    private volatile long silenceMetAt;

    // Calls read these four without the lock.
    private volatile int crowd = FEW;
    private volatile boolean crowdIsJudged;
    private volatile boolean anyStalled;
    private volatile boolean slow;

    /** Answers a second, over about the last half second, or the last usual latency if that is longer. */
    private double answerRate;

    /** The mean of the latest tick with successes, up to what is tolerable. */
    private long recentLatency;

    private int crowdedTicks;
    private int silentTicks;
    private int wellTicks;
    private boolean dead;

    // Since the answers began to come overdue.
    private int overdueTicks;
    private int overdueAnswers;
    private int runningBeforeOverdue;
    private boolean behind;

    Symptoms(Baseline usual, Answers answers, RunningCalls running) {
        this.usual = usual;
        this.answers = answers;
        this.running = running;
    }

    void update(Answers.Tick tick, long now) {
        int calls = running.count();
        if (tick.successes > 0) {
            recentLatency = Math.min(tick.successNanos / tick.successes, usual.tolerable());
        }
        double weight = 1 - Math.exp(-(double) TICK / Math.max(LEAST_WINDOW, usual.latency()));
        answerRate += weight * (tick.answers * TICKS_A_SECOND - answerRate);

        silentTicks = tick.answers == 0 && answers.unanswered() >= FEW ? silentTicks + 1 : 0;
        dead = tick.anyFailed && tick.successes == 0 && answers.failuresInARow() >= usual.deadStreak();
        anyStalled = running.startedBefore(now - usual.stall()) >= FEW;

        crowd = FEW + (int) (1.5 * usual.concurrency());
        boolean crowded = calls >= crowd;
        crowdedTicks = crowded ? crowdedTicks + 1 : 0;
        crowdIsJudged = crowdedTicks >= TICKS_TO_JUDGE_A_CROWD;

        // By Little's law, a call that starts now can expect to take calls / answerRate.
        boolean threeTimesSlower = (double) calls * SECONDS.toNanos(1) > 3 * answerRate * usual.latency();
        wellTicks = tick.successes > 0 && !threeTimesSlower ? wellTicks + 1 : 0;
        slow = usual.isKnown()
                ? crowded && threeTimesSlower && answerRate < usual.rate()
                : silentTicks * TICK >= SLOW_UNTIL_KNOWN;
        behind = updateBacklog(tick, calls) && crowded;
    }

    /** True if, since the answers became overdue, fewer have come than were asked for, by more than chance explains. */
    private boolean updateBacklog(Answers.Tick tick, int calls) {
        boolean overdue = tick.successes == 0 ? overdueTicks > 0 : tick.successNanos / tick.successes > usual.overdue();
        if (!overdue) {
            overdueTicks = 0;
            overdueAnswers = 0;
            runningBeforeOverdue = calls;
            return false;
        }
        overdueTicks++;
        overdueAnswers += tick.answers;
        // An app that has run out of threads asks for no more than it gets, so its usual rate stands in.
        double asked =
                Math.max(overdueAnswers + calls - runningBeforeOverdue, usual.rate() * overdueTicks / TICKS_A_SECOND);
        double chance = 3 * Math.sqrt(asked + overdueAnswers);
        return overdueTicks >= 2 && tick.successes > 0 && asked - overdueAnswers > Math.max(asked / 5, chance);
    }

    private boolean hasMetSilence(long now) {
        long ago = now - silenceMetAt;
        return ago >= 0 && ago < answers.silence(now);
    }

    /** What was seen before the breaker last changed state must not change it again. */
    void startAfresh() {
        silentTicks = 0;
        wellTicks = 0;
        overdueTicks = 0;
        overdueAnswers = 0;
        slow = false;
    }

    /** While this is false, a call need not look at its pool or the clock. */
    boolean isAnythingUnusual() {
        return answers.unanswered() >= FEW || anyStalled || slow || running.count() >= crowd;
    }

    boolean isAllWell(long now) {
        return usual.isKnown() && !anyStalled && !slow && running.count() < crowd && !isSilent(now);
    }

    /** Far more calls than usual are running, and it is too early to say why. */
    boolean isNewlyCrowded() {
        return !crowdIsJudged && running.count() >= crowd;
    }

    /** The first sign of a hang. */
    boolean isSilent(long now) {
        return answers.unanswered() >= FEW && answers.silence(now) > usual.stall();
    }

    /** A dependency that is known to be slow is silent between its answers, and has not hung for all that. */
    boolean isSilentEvenForItsSlowness(long now) {
        return isSilent(now) && answers.silence(now) > recentLatency;
    }

    boolean isDead() {
        return dead;
    }

    /** For each call that comes while anything is unusual. */
    void noteCaller(long now) {
        if (isSilent(now) && !hasMetSilence(now)) {
            silenceMetAt = now;
        }
    }

    /** A few slow calls with none after them, such as long polls, do not show that the next one would hang too. */
    boolean isHung(long now) {
        return silentTicks * TICK >= usual.hang() && hasMetSilence(now) && now - silenceMetAt >= TICK;
    }

    /** More calls than usual are running, each takes far longer, and fewer are answered. */
    boolean isSlow() {
        return slow;
    }

    /** Its answers come overdue, and more slowly than the calls do. */
    boolean isFallingBehind() {
        return behind;
    }

    boolean hasBeenWellFor(long nanos) {
        return wellTicks * TICK >= nanos;
    }

    double answerRate() {
        return answerRate;
    }
}
