package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Transition.Trigger;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A circuit breaker, free of locks while it is healthy.
 *
 * <p>The machine is one reference to a {@link State}. The invariants:
 *
 * <ul>
 *   <li>Each transition installs a fresh state object by compare-and-set, and no object is installed twice.
 *   <li>A permit is, or belongs to, the state that issued it, and can only move the machine away from that very object.
 *       A late outcome holds a stale one, so it adds to the totals and changes nothing else.
 *   <li>Only the thread whose compare-and-set won tells the listener, so each transition is reported once.
 * </ul>
 */
public final class StateMachine implements Circuit {
    private static final AtomicReferenceFieldUpdater<StateMachine, State> STATE =
            AtomicReferenceFieldUpdater.newUpdater(StateMachine.class, State.class, "state");

    final Clock clock;
    final Totals totals = new Totals();
    private final String name;
    private final Consumer<Transition> listener;
    private volatile Settings settings;
    private volatile @Nullable Deadlines slowCalls;
    private volatile State state;

    public StateMachine(String name, Settings settings, Clock clock, Consumer<Transition> listener) {
        this.name = name;
        this.clock = clock;
        this.listener = listener;
        this.settings = settings;
        this.slowCalls = slowCalls(clock, settings);
        this.state = new Closed(this);
    }

    /** A machine for one key of the parent. It has the parent's forcing, and its slow-call deadlines if they fit. */
    public StateMachine(String name, StateMachine parent, Settings settings, Consumer<Transition> listener) {
        this(name, settings, parent.clock, listener);
        if (Objects.equals(settings.slowCall, parent.settings.slowCall)) {
            slowCalls = parent.slowCalls;
        }
        if (parent.isForced()) {
            state = new Forced(this, parent.state.kind());
        }
    }

    @Override
    public String name() {
        return name;
    }

    public Settings settings() {
        return settings;
    }

    /** The bare permit, with no slow-call watch; null, and counted, if the call is rejected. */
    public @Nullable Permit tryAcquire() {
        Permit permit = ask();
        if (permit == null) {
            countRejection(Refusal.OPEN, false);
        }
        return permit;
    }

    /** The same, but a rejection is the caller's to count. */
    public @Nullable Permit ask() {
        State current = state;
        return current instanceof Closed ? (Closed) current : current.tryAcquire();
    }

    /** For a call that is past refusing. If the state has no permit to give, its outcome only adds to the totals. */
    public Permit acquireRegardless() {
        Permit permit = ask();
        return permit != null ? permit : state;
    }

    @Override
    public @Nullable Permit admit() {
        Permit permit = tryAcquire();
        if (permit == null || slowCalls == null) {
            return permit;
        }
        SharedPermit shared = new SharedPermit(permit);
        watch(shared, null, clock.nanos());
        return shared;
    }

    /** Fails the permit if it is still held at the slow-call limit, counted from the clock reading {@code start}. */
    public void watch(SharedPermit shared, @Nullable String rule, long start) {
        Deadlines deadlines = slowCalls;
        Duration limit = settings.slowCall;
        if (deadlines != null && limit != null) {
            shared.watch(deadlines.set(start, () -> shared.failNow(Failure.slow(rule, limit))));
        }
    }

    /** The same for a call that began a while ago, and so cannot go to the end of the queue of deadlines. */
    public void watchMidway(SharedPermit shared, String rule, long start, Duration limit) {
        long left = limit.toNanos() - (clock.nanos() - start);
        shared.watch(clock.schedule(left, () -> shared.failNow(Failure.slow(rule, limit))));
    }

    public void countRejection(Refusal reason, boolean onlyObserved) {
        totals.rejected[onlyObserved ? Totals.ONLY_OBSERVED : Totals.indexOf(reason)].increment();
        totals.passOn();
    }

    public CircuitState state() {
        return refreshed().kind();
    }

    /** Whether calls flow freely. Unlike {@link #state}, asking never causes a transition. */
    public boolean isClosed() {
        return state.kind() == CircuitState.CLOSED;
    }

    public int consecutiveFailures() {
        return state.consecutiveFailures();
    }

    /** Whether the state that issued the permit still stands. */
    public boolean stillHonours(Permit permit) {
        return isIn(permit instanceof HalfOpen.Probe ? ((HalfOpen.Probe) permit).issuer() : (State) permit);
    }

    /** Whether the permit is the current state itself, which then gives it to every call. */
    public boolean isCurrentState(Permit permit) {
        return state == permit;
    }

    public boolean isForced() {
        return state instanceof Forced;
    }

    @Override
    public Reading read() {
        return totals.read(refreshed());
    }

    /** Unlike {@link #read}, it never causes a transition. */
    public Reading peek() {
        return totals.read(state);
    }

    /** How long the latest probe has been running; null if none is. */
    public @Nullable Duration probeAge() {
        State current = state;
        return current instanceof HalfOpen ? ((HalfOpen) current).probeAge() : null;
    }

    public @Nullable Failure lastFailure() {
        return totals.lastFailure;
    }

    @Override
    public Duration retryAfter() {
        return state.retryAfter();
    }

    @Override
    public void forceOpen() {
        overrule(new Forced(this, CircuitState.OPEN), Trigger.FORCED, "held open until reset");
    }

    @Override
    public void forceClosed() {
        overrule(new Forced(this, CircuitState.CLOSED), Trigger.FORCED, "held closed until reset");
    }

    @Override
    public void reset() {
        overrule(new Closed(this), Trigger.RESET, "closed by hand");
    }

    /** Opens on the word of other JVMs, unless the breaker is forced or is already finding out for itself. */
    public void openForFleet(String detail) {
        State current = state;
        if (current instanceof Closed) {
            move(current, stateOf(CircuitState.OPEN, current), Trigger.FLEET, detail);
        }
    }

    /** Moves an auto breaker, unless it is forced or no longer in the state that the decision was made for. */
    public void steer(CircuitState from, CircuitState to, Trigger trigger, String detail) {
        State current = state;
        if (settings.auto && current.kind() == from && !(current instanceof Forced)) {
            move(current, stateOf(to, current), trigger, detail);
        }
    }

    /** Takes new settings, keeping the state and the totals. */
    public void reconfigure(Settings next) {
        reconfigure(next, Objects.equals(settings.slowCall, next.slowCall) ? slowCalls : slowCalls(clock, next));
    }

    /** Takes the settings that the parent now has for this key. */
    public void follow(StateMachine parent, Settings next) {
        if (Objects.equals(next.slowCall, parent.settings.slowCall)) {
            reconfigure(next, parent.slowCalls);
        } else {
            reconfigure(next);
        }
    }

    /**
     * Adds the totals of a machine that is being dropped, so that no call goes missing from the sum. Its later
     * rejections follow, and so do the outcomes that come through a {@link SharedPermit}.
     */
    public void absorb(StateMachine other) {
        other.totals.leaveTo(totals);
    }

    /** For after a bare permit has ended, if the machine may have been absorbed meanwhile. */
    public void passOnIfDropped() {
        totals.passOn();
    }

    boolean isIn(State expected) {
        return state == expected;
    }

    boolean move(State from, State to, Trigger trigger, String detail) {
        if (!STATE.compareAndSet(this, from, to)) {
            return false;
        }
        if (from.kind() != to.kind() || (from instanceof Forced) != (to instanceof Forced)) {
            listener.accept(new Transition(name, from.kind(), trigger, detail, totals.read(to), totals.lastFailure));
        }
        return true;
    }

    private void reconfigure(Settings next, @Nullable Deadlines nextSlowCalls) {
        Settings previous = settings;
        settings = next;
        slowCalls = nextSlowCalls;
        State current = state;
        current.settingsChanged(previous);
        if (previous.auto != next.auto && !(current instanceof Closed) && !(current instanceof Forced)) {
            STATE.compareAndSet(this, current, stateOf(current.kind(), current));
        }
    }

    /** A fresh state of this kind that suits the settings. */
    private State stateOf(CircuitState kind, State before) {
        int failures = before.consecutiveFailures();
        if (kind == CircuitState.CLOSED) {
            return new Closed(this);
        }
        if (settings.auto) {
            return new Steered(this, kind, failures);
        }
        return kind == CircuitState.OPEN ? new Open(this, failures, 0) : new HalfOpen(this, failures, 0);
    }

    private State refreshed() {
        state.refresh();
        return state;
    }

    private void overrule(State to, Trigger trigger, String detail) {
        boolean moved;
        do {
            moved = move(state, to, trigger, detail);
        } while (!moved);
    }

    private static @Nullable Deadlines slowCalls(Clock clock, Settings settings) {
        return settings.slowCall == null ? null : new Deadlines(clock, settings.slowCall);
    }
}
