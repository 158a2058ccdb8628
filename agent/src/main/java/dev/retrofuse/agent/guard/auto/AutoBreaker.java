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
import org.jspecify.annotations.Nullable;

/**
 * Decides for one state machine which calls go in, and when it opens and closes. {@code docs/auto.md} has the rules.
 *
 * <p>A healthy call only counts itself, and takes no lock. Four times a second, while there are calls, a tick learns
 * from the counts and looks for symptoms. The ticks, and every call while the breaker is not closed, work under this
 * object's monitor, which guards the fields that are not volatile, here and in its parts.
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
    final Answers answers = new Answers();
    final Sampling sampling = new Sampling();
    final Ticker ticker;

    private final StateMachine machine;
    private final Scheduler scheduler;
    private final Baseline usual = new Baseline();
    private final Symptoms symptoms = new Symptoms(usual, answers, running);
    private final PoolShare share = new PoolShare(usual, answers, running, symptoms);
    private final ConcurrencyLimit limit = new ConcurrencyLimit(usual, running);
    private final Probes probes = new Probes(answers, running);
    private final Backlog backlog = new Backlog();
    private final Explanations explanations = new Explanations(usual, answers, running, symptoms);

    /** Set by a tick, so that some call looks at its pool even while there are no symptoms. */
    private volatile boolean wantsLook;

    private volatile long changedAt;
    private volatile String cause = "";
    private volatile long lastWait;
    private long lastRefusal;

    public AutoBreaker(StateMachine machine, Scheduler scheduler) {
        this.machine = machine;
        this.scheduler = scheduler;
        this.changedAt = scheduler.nanos();
        this.ticker = new Ticker(scheduler, this::tick);
        this.lastWait = changedAt - TICK;
        this.lastRefusal = changedAt;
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

    public int callsRunning() {
        return running.count();
    }

    /** How long the latest probe has been running; null if none is. */
    public synchronized @Nullable Duration probeAge() {
        return machine.state() == OPEN ? probes.ageOfRunning(changedAt, scheduler.nanos()) : null;
    }

    public synchronized AutoReport report() {
        CircuitState state = machine.state();
        long now = scheduler.nanos();
        return new AutoReport(
                explain(state, now),
                usual.isKnown() ? Duration.ofNanos(usual.latency()) : null,
                usual.rate(),
                running.count(),
                running.startedBefore(now - usual.overdue()),
                state == HALF_OPEN ? Integer.valueOf(limit.calls()) : null);
    }

    Verdict decide(Supplier<ThreadPool> callersPool, boolean mayWait) {
        boolean allWell = machine.isClosed() && !wantsLook && !symptoms.isAnythingUnusual();
        return allWell || machine.isForced() ? Verdict.ADMIT : decideWithPool(callersPool, mayWait);
    }

    private Verdict decideWithPool(Supplier<ThreadPool> callersPool, boolean mayWait) {
        long now = scheduler.nanos();
        ThreadPool pool = callersPool.get();
        PoolLoad load = pool.load(now).orBusyWith(running.count() + 1);
        if (wantsLook) {
            look(pool, load, now);
        }
        symptoms.noteCaller(now);
        if (machine.isClosed() && symptoms.isSlow() && pool.starvedNanos(now) >= STARVED) {
            holdBackIfClosed(explanations.starvation(load, now), now);
        }
        if (machine.isClosed()) {
            return mayWait && shouldWait(load, now) ? delay(now) : Verdict.ADMIT;
        }
        // A batch keeps its pool full whatever happens, so that says nothing about the dependency.
        boolean batch = backlog.isAllThatWaits(pool, load);
        if (admitsInTrouble(batch ? PoolLoad.UNKNOWN : load, now)) {
            return Verdict.ADMIT;
        }
        return batch && mayWait ? delay(now) : Verdict.REFUSE;
    }

    /** For a call that was not timed, the start is a guess. */
    void ended(long start, long took, int weight, Ending ending) {
        if (ending == Ending.RELEASED) {
            answers.withdrawn();
            if (machine.state() == OPEN) {
                withdrawProbe(start);
            }
        } else if (ending == Ending.SUCCEEDED) {
            answers.succeeded(took, weight);
        } else if (took <= usual.stall()) {
            answers.answeredOtherwise();
        }
        if (ending == Ending.FAILED) {
            answers.failed();
        } else if (!machine.isClosed()
                && (ending == Ending.SUCCEEDED || (ending == Ending.IGNORED && took <= usual.stall()))) {
            answeredInTrouble(start, took);
        }
        ticker.keepTicking();
    }

    private void look(ThreadPool pool, PoolLoad load, long now) {
        wantsLook = false;
        explanations.poolIsUnknown = load == PoolLoad.UNKNOWN;
        if (machine.isClosed() && symptoms.isAllWell(now)) {
            backlog.noteWhileWell(pool, load);
        }
    }

    private Verdict delay(long now) {
        lastWait = now;
        return Verdict.WAIT;
    }

    private boolean shouldWait(PoolLoad pool, long now) {
        if (pool == PoolLoad.UNLIMITED) {
            return false;
        }
        return share.isAtRisk(pool, now) || (symptoms.isSilent(now) && !takesProbe(pool, now));
    }

    /** One call now and then goes ahead of those that wait, since a few slow calls in a row can be chance. */
    private synchronized boolean takesProbe(PoolLoad pool, long now) {
        return probes.tryTake(usual.stall(), pool, now);
    }

    private synchronized void withdrawProbe(long start) {
        probes.withdraw(start);
    }

    private synchronized boolean admitsInTrouble(PoolLoad pool, long now) {
        boolean admits;
        if (machine.state() == OPEN) {
            admits = probes.tryTake(Probes.gapInOutage(now - changedAt), pool, now);
        } else {
            int counted = limit.counted(now);
            admits = counted < limit.calls()
                    && share.hasRoom(pool, counted)
                    && (pool == PoolLoad.UNLIMITED
                            || !symptoms.isSilentEvenForItsSlowness(now)
                            || mayTrySilence(pool, now));
        }
        if (!admits) {
            lastRefusal = now;
            ticker.keepTicking();
        }
        return admits;
    }

    private boolean mayTrySilence(PoolLoad pool, long now) {
        return !share.isAtRisk(pool, now) && takesProbe(pool, now);
    }

    private synchronized void answeredInTrouble(long start, long took) {
        if (machine.state() == OPEN) {
            limit.restart(0, start + took);
            steer(OPEN, HALF_OPEN, Trigger.PROBE, "a call was answered after " + Figures.time(took));
        } else {
            limit.answered(start, took);
        }
    }

    private synchronized void holdBackIfClosed(String reason, long now) {
        if (machine.isClosed()) {
            holdBack(reason, now);
        }
    }

    private void holdBack(String reason, long now) {
        limit.restart(symptoms.answerRate(), now);
        steer(CLOSED, HALF_OPEN, Trigger.SLOW_CALL, reason);
    }

    private synchronized void tick(long now, long elapsed, boolean afterPause) {
        running.tick(now);
        boolean idle = running.count() == 0;
        if (idle) {
            answers.endSilence();
        }
        Answers.Tick tick = answers.takeTick();
        sampling.update(tick, machine.isClosed() && !afterPause);
        if (afterPause) {
            ticker.keepTicking();
            return;
        }
        symptoms.update(tick, now);
        usual.noteExtremes(tick, elapsed);
        CircuitState state = machine.state();
        if (state == CLOSED) {
            usual.learn(tick, elapsed, symptoms.isSlow());
        } else if (state == HALF_OPEN) {
            limit.follow(symptoms.answerRate(), now);
        }
        wantsLook = true;
        if (state != OPEN) {
            react(state, now);
        }
        if (!idle || sampling.isOn() || machine.state() == HALF_OPEN) {
            ticker.keepTicking();
        }
    }

    private void react(CircuitState state, long now) {
        if (symptoms.isDead()) {
            steer(state, OPEN, Trigger.THRESHOLD, answers.failuresInARow() + " failures in a row");
        } else if (symptoms.isHung(now)) {
            steer(state, OPEN, Trigger.SLOW_CALL, explanations.silence(now));
        } else if (state == CLOSED && symptoms.isFallingBehind()) {
            holdBack(explanations.slowness(now), now);
        } else if (state == HALF_OPEN && symptoms.hasBeenWellFor(CALM)) {
            usual.forgetSlowest();
            steer(state, CLOSED, Trigger.PROBE, "calls have taken about their usual time for " + Figures.time(CALM));
        } else if (state == HALF_OPEN && now - lastRefusal >= CALM && now - changedAt >= CALM && limit.isAmple(now)) {
            steer(state, CLOSED, Trigger.PROBE, "no call has been held back for " + Figures.time(CALM));
        }
    }

    private void steer(CircuitState from, CircuitState to, Trigger trigger, String detail) {
        if (from == OPEN || to == OPEN) {
            symptoms.startAfresh();
        }
        machine.steer(from, to, trigger, detail);
    }

    private String explain(CircuitState state, long now) {
        if (machine.isForced()) {
            return "forced " + (state == OPEN ? "open" : "closed") + ", so auto decides nothing";
        }
        if (state == OPEN) {
            return "refusing all but probes: " + (cause.isEmpty() ? "it was open when it went on auto" : cause);
        }
        if (state == HALF_OPEN) {
            return "holding calls back, to at most " + limit.calls() + " at once: " + explanations.slowness(now);
        }
        if (now - lastWait < TICK && running.startedBefore(now - usual.stall()) > 0) {
            return "making calls wait: " + explanations.slowness(now);
        }
        return "refusing nothing: " + (symptoms.isSilent(now) ? explanations.silence(now) : explanations.health());
    }
}
