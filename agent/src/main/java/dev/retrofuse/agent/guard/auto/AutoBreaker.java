package dev.retrofuse.agent.guard.auto;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.HALF_OPEN;
import static dev.retrofuse.CircuitState.OPEN;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.concurrent.SlowCallScanner;
import dev.retrofuse.agent.guard.pool.PoolLoad;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.agent.status.AutoReport;
import dev.retrofuse.internal.Ending;
import dev.retrofuse.internal.StateMachine;
import dev.retrofuse.internal.Transition;
import dev.retrofuse.internal.Transition.Trigger;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Decides for one state machine which calls go in, and when it opens and closes.
 *
 * <p>A healthy call only counts itself, and takes no lock. Four times a second, while there are calls, a tick learns
 * from the counts and looks for symptoms. The ticks, and every call while the breaker is not closed, work under this
 * object's monitor, which guards the fields that are not volatile.
 */
public final class AutoBreaker {
    /** No call waits for longer than this. */
    public static final long LONGEST_WAIT = SECONDS.toNanos(3);

    static final long TICK = SlowCallScanner.INTERVAL_NANOS;

    /** Fewer calls than this prove nothing, and this many may always run. */
    static final int FEW = 3;

    private static final long STARVED = MILLISECONDS.toNanos(750);
    private static final long CALM = SECONDS.toNanos(1);

    final RunningCalls running = new RunningCalls();

    private final StateMachine machine;
    private final Scheduler scheduler;
    private final Runnable nextTick = this::tick;
    private final Answers answers = new Answers();
    private final Baseline usual = new Baseline();
    private final Symptoms symptoms = new Symptoms(usual);
    private final Probes probes = new Probes(running);

    private volatile boolean ticking;

    /** Set by a tick, to have the next call look at its pool although nothing is unanswered. */
    private volatile boolean wantsLook;

    /** Set while calls that have stalled are many enough to matter to a pool. */
    private volatile boolean anyStalled;

    private volatile long changedAt;
    private volatile String cause = "";
    private long lastTick;
    private long lastRefusal;
    private int limit = FEW;

    public AutoBreaker(StateMachine machine, Scheduler scheduler) {
        this.machine = machine;
        this.scheduler = scheduler;
        this.changedAt = scheduler.nanos();
        this.lastTick = changedAt;
    }

    public Verdict decide(Supplier<ThreadPool> callersPool, boolean mayWait) {
        if (machine.isClosed() && answers.unanswered() < FEW && !wantsLook && !anyStalled && !symptoms.isSlow()) {
            return Verdict.ADMIT;
        }
        if (machine.isForced()) {
            return Verdict.ADMIT;
        }
        long now = scheduler.nanos();
        ThreadPool pool = callersPool.get();
        PoolLoad load = pool.load(now);
        if (wantsLook) {
            wantsLook = false;
        }
        if (symptoms.isSlow() && pool.starvedNanos(now) >= STARVED) {
            holdBackFor(load);
        }
        if (!machine.isClosed()) {
            return decideInTrouble(load, now);
        }
        return mayWait && load != PoolLoad.UNLIMITED && shouldWait(load, now) ? Verdict.WAIT : Verdict.ADMIT;
    }

    /** For the state machine's listener, whoever has moved it. */
    public void moved(Transition transition) {
        changedAt = scheduler.nanos();
        cause = transition.detail;
        if (transition.trigger == Trigger.RESET) {
            answers.forgetFailures();
            answers.endSilence();
        }
    }

    public synchronized Duration retryAfter() {
        long left = machine.state() == OPEN ? probes.nanosUntilNext(changedAt, scheduler.nanos()) : 0;
        return Duration.ofNanos(left);
    }

    public synchronized AutoReport report() {
        CircuitState state = machine.state();
        return new AutoReport(
                explain(state),
                usual.isKnown() ? Duration.ofNanos(usual.latency()) : null,
                usual.rate(),
                running.count(),
                overdue(scheduler.nanos()),
                state == HALF_OPEN ? Integer.valueOf(limit) : null);
    }

    void started(long now) {
        answers.started(now);
        keepTicking();
    }

    void ended(long start, Ending ending) {
        long took = scheduler.nanos() - start;
        if (ending == Ending.RELEASED) {
            answers.withdrawn();
        } else if (ending == Ending.SUCCEEDED) {
            answers.succeeded(took);
        } else if (took <= usual.stall()) {
            answers.answeredOtherwise();
        }
        if (ending == Ending.FAILED) {
            answers.failed();
        } else if (!machine.isClosed()
                && (ending == Ending.SUCCEEDED || (ending == Ending.IGNORED && took <= usual.stall()))) {
            answeredInTrouble(start, took);
        }
        keepTicking();
    }

    private boolean shouldWait(PoolLoad pool, long now) {
        int unanswered = answers.unanswered();
        long silence = answers.silence(now);
        if (unanswered >= Math.max(FEW, pool.free()) && silence > usual.latency() / 2) {
            return true;
        }
        if (holdsAllButReserve(pool)
                && (unanswered >= FEW || 2 * running.startedBefore(now - usual.stall()) >= pool.size)) {
            return true;
        }
        return unanswered >= FEW && silence > usual.stall() && !takesProbe(pool, now);
    }

    /** One call now and then goes ahead of those that wait, since a few slow calls in a row can be chance. */
    private synchronized boolean takesProbe(PoolLoad pool, long now) {
        return probes.tryTake(usual.stall(), pool, now);
    }

    private boolean holdsAllButReserve(PoolLoad pool) {
        return Math.min(running.count(), pool.busy - 1) >= pool.size - Probes.reserve(pool);
    }

    private synchronized Verdict decideInTrouble(PoolLoad pool, long now) {
        boolean admits = machine.state() == OPEN
                ? probes.tryTake(Probes.gapInOutage(now - changedAt), pool, now)
                : hasRoom(pool, now);
        if (!admits) {
            lastRefusal = now;
            keepTicking();
        }
        return admits ? Verdict.ADMIT : Verdict.REFUSE;
    }

    /** Overdue calls are written off: they count against the pool and not the limit, since they may never end. */
    private boolean hasRoom(PoolLoad pool, long now) {
        int overdue = overdue(now);
        int live = running.count() - overdue;
        return live < limit && !holdsAllButReserve(pool) && (live < FEW || pool.free() >= (pool.size - overdue) / 4);
    }

    private synchronized void answeredInTrouble(long start, long took) {
        int live = running.count() - overdue(start + took) + 1;
        if (machine.state() == OPEN) {
            limit = FEW + (int) (2 * usual.concurrency());
            steer(OPEN, HALF_OPEN, Trigger.PROBE, "a call was answered after " + Figures.time(took));
        } else if (took <= usual.overdue()) {
            double fits = Math.min(2 * live + FEW, (double) live * usual.overdue() / Math.max(1, took));
            limit += (int) Math.max(0, Math.min(FEW, Math.ceil(fits - limit)));
        } else if (start - changedAt >= 0) {
            if (limit == FEW && live <= FEW) {
                usual.accept(took);
            }
            limit = Math.max(FEW, limit - 1);
        }
    }

    private synchronized void holdBackFor(PoolLoad pool) {
        if (machine.isClosed()) {
            limit = Math.max(FEW, running.count());
            steer(
                    CLOSED,
                    HALF_OPEN,
                    Trigger.SLOW_CALL,
                    describeSlowness() + "; " + pool.queued + " requests wait for one of " + pool.size + " threads");
        }
    }

    private void keepTicking() {
        if (!ticking) {
            scheduleTick();
        }
    }

    private synchronized void scheduleTick() {
        if (!ticking) {
            scheduler.slowCalls.enrol(nextTick);
            ticking = true;
        }
    }

    private synchronized void tick() {
        ticking = false;
        long now = scheduler.nanos();
        long elapsed = Math.max(1, now - lastTick);
        lastTick = now;
        running.tick(now);
        int calls = running.count();
        if (calls == 0) {
            answers.endSilence();
        }
        Answers.Tick tick = answers.takeTick();
        symptoms.update(tick, answers, calls);
        usual.noteExtremes(tick, elapsed);
        CircuitState state = machine.state();
        if (state == CLOSED) {
            usual.learn(tick, elapsed);
        }
        wantsLook = true;
        anyStalled = running.startedBefore(now - usual.stall()) >= FEW;
        if (state != OPEN) {
            react(state, now);
        }
        if (calls > 0 || machine.state() == HALF_OPEN) {
            scheduleTick();
        }
    }

    private void react(CircuitState state, long now) {
        if (symptoms.isDead()) {
            steer(state, OPEN, Trigger.THRESHOLD, answers.failuresInARow() + " failures in a row");
        } else if (symptoms.isHung()) {
            String silence =
                    answers.unanswered() + " calls have had no answer for " + Figures.time(answers.silence(now));
            steer(state, OPEN, Trigger.SLOW_CALL, silence + ", and " + Figures.usualLatency(usual));
        } else if (state == CLOSED && symptoms.isFallingBehind()) {
            limit = Math.max(FEW, (int) (symptoms.answerRate() * usual.overdue() / SECONDS.toNanos(1)));
            steer(CLOSED, HALF_OPEN, Trigger.SLOW_CALL, describeSlowness());
        } else if (state == HALF_OPEN && now - lastRefusal >= CALM && now - changedAt >= CALM) {
            steer(HALF_OPEN, CLOSED, Trigger.PROBE, "no call has been held back for " + Figures.time(CALM));
        }
    }

    private void steer(CircuitState from, CircuitState to, Trigger trigger, String detail) {
        if (from == OPEN || to == OPEN) {
            symptoms.startAfresh();
        }
        machine.steer(from, to, trigger, detail);
    }

    private int overdue(long now) {
        return running.startedBefore(now - usual.overdue());
    }

    private String describeSlowness() {
        long now = scheduler.nanos();
        long age = usual.isKnown() ? usual.stall() : LONGEST_WAIT;
        int stalled = running.startedBefore(now - age);
        if (stalled > 0) {
            return stalled + " of " + running.count() + " calls have run for over " + Figures.time(age) + ", and "
                    + Figures.usualLatency(usual);
        }
        return running.count() + " calls are running and " + Figures.rate(symptoms.answerRate())
                + " are answered, where " + Figures.rate(usual.rate()) + " is usual";
    }

    private String explain(CircuitState state) {
        if (machine.isForced()) {
            return "forced " + (state == OPEN ? "open" : "closed") + ", so auto decides nothing";
        }
        if (state == OPEN) {
            return "refusing all but probes: " + (cause.isEmpty() ? "it was open when it went on auto" : cause);
        }
        if (state == HALF_OPEN) {
            return "holding calls back, to at most " + limit + " at once: " + describeSlowness();
        }
        return usual.isKnown()
                ? "refusing nothing: " + Figures.usualLatency(usual) + ", at " + Figures.rate(usual.rate())
                : "refusing nothing: no call has succeeded yet";
    }
}
