package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.Board;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.StateMachine;
import dev.retrofuse.internal.Ticket;
import dev.retrofuse.internal.Transition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A state machine with what the agent adds to it: limits, keys, a history, and a place on the board. */
public final class Breaker implements BreakerView {
    private static final int REMEMBERED_TRANSITIONS = 20;

    final StateMachine machine;
    final Slots slots = new Slots();
    final Outcome whileOpen = Outcome.deferred(Kind.REJECTED, own -> own.circuitOpen(name(), retryAfter()));

    /** For eviction: set by each call of a keyed breaker, and cleared as the search for an idle one passes. */
    volatile boolean recentlyUsed;

    private final Board board;
    private final Clock clock;
    private final RateLimiter rate = new RateLimiter();
    private final @Nullable KeyedBreakers keys;
    private volatile Tuning tuning;
    private volatile List<Transition> history = Collections.emptyList();
    private volatile @Nullable Observations observations;

    public Breaker(String name, Tuning tuning, Scheduler scheduler, Board board) {
        this.board = board;
        this.clock = scheduler.clock;
        this.tuning = tuning;
        this.machine = new StateMachine(name, tuning.settings, clock, this::moved);
        this.keys = new KeyedBreakers(this, board);
        slots.setLimit(tuning.maxConcurrent);
    }

    Breaker(Breaker parent, String key) {
        this.board = parent.board;
        this.clock = parent.clock;
        this.tuning = parent.tuning;
        this.machine = new StateMachine(parent.name() + "[" + key + "]", parent.machine, this::moved);
        this.keys = null;
        slots.setLimit(tuning.maxConcurrent);
    }

    /** Takes new settings, for its keys too, and keeps the state and the totals. */
    public void retune(Tuning next) {
        machine.reconfigure(next.settings);
        take(next);
        requireNonNull(keys).followParent();
    }

    /** Takes it and its keys off the board. */
    public void retire() {
        board.remove(this);
        requireNonNull(keys).retire();
    }

    void follow(Breaker parent) {
        machine.follow(parent.machine);
        take(parent.tuning);
    }

    int maxKeys() {
        return tuning.maxKeys;
    }

    Breaker forKey(@Nullable String key) {
        return key == null || keys == null ? this : keys.get(key);
    }

    /** Whether its state's own permit is all that a call needs. */
    boolean isBare() {
        Tuning current = tuning;
        return keys != null && !current.hasLimits() && !current.timesCalls();
    }

    /** See {@link Attempt#admit}. */
    Pending admit(Attempt attempt) {
        if (attempt.call.admitted) {
            return start(attempt, machine.acquireRegardless(), slots.takeRegardless());
        }
        Permit permit = machine.tryAcquire();
        if (permit == null) {
            return refuse(attempt, whileOpen);
        }
        if (isBare() && !attempt.needsTicket()) {
            attempt.permit = permit;
            return Outcome.GO_AHEAD;
        }
        Tuning limits = tuning;
        if (!limits.hasLimits()) {
            return start(attempt, permit, slots.takeRegardless());
        }
        return takeLimits(attempt.call, limits).then(answer -> {
            if (answer == Outcome.GO_AHEAD) {
                return startUnlessOpenedMeanwhile(attempt, permit, limits);
            }
            if (answer == Outcome.GAVE_UP) {
                // Through a ticket, since this key may have been evicted during the wait.
                new Ticket(permit).ignored();
                return answer;
            }
            permit.release();
            machine.countRejection();
            return refuse(attempt, answer);
        });
    }

    /** The rate first, so that a call holds no slot while it waits its turn. {@code max-wait} covers both. */
    private Pending takeLimits(Call call, Tuning limits) {
        long turn = limits.rateCalls == 0 ? 0 : rate.reserve(limits, clock.nanos());
        if (turn == RateLimiter.REFUSED) {
            return overLimit("rate-limit", limits);
        }
        boolean mayWait = !call.isObserved();
        return call.pause(mayWait ? turn : 0)
                .then(waited ->
                        waited == Outcome.TIME_UP ? slots.take(call, mayWait ? limits.maxWaitNanos - turn : 0) : waited)
                .then(answer -> {
                    if (answer != Outcome.GO_AHEAD) {
                        rate.refund(limits);
                    }
                    return answer == Outcome.TIME_UP ? overLimit("max-concurrent", limits) : answer;
                });
    }

    /** A call that has queued asks again if the breaker has moved meanwhile. */
    private Outcome startUnlessOpenedMeanwhile(Attempt attempt, Permit before, Tuning limits) {
        Permit permit = before;
        if (limits.maxWaitNanos > 0 && !machine.stillHonours(before)) {
            before.release();
            permit = machine.tryAcquire();
        }
        if (permit != null) {
            return start(attempt, permit, slots.inUse());
        }
        slots.release();
        rate.refund(limits);
        return refuse(attempt, whileOpen);
    }

    private Outcome overLimit(String key, Tuning limits) {
        return Outcome.deferred(
                Kind.REJECTED,
                own -> own.rejected(
                        "breaker \"" + name() + "\" is at its " + key + " of " + limits.description.get(key)));
    }

    /** An observed call runs all the same. It is measured, and moves nothing. */
    private Outcome refuse(Attempt attempt, Outcome refusal) {
        return attempt.call.isObserved() ? start(attempt, Admission.UNCOUNTED, slots.watchRefusedCall()) : refusal;
    }

    private Outcome start(Attempt attempt, Permit permit, int inFlight) {
        if (!tuning.timesCalls() && !(attempt.primary && attempt.call.guard.hasTimeout)) {
            attempt.permit = new Admission(permit, slots);
            return Outcome.GO_AHEAD;
        }
        Observations measured = observations != null ? observations : startObserving();
        requireNonNull(measured).started(inFlight);
        long now = clock.nanos();
        Admission admission = new Admission.Timed(permit, slots, measured, clock, now);
        machine.watch(admission, attempt.rule.name(), now);
        attempt.permit = admission;
        return Outcome.GO_AHEAD;
    }

    private synchronized Observations startObserving() {
        Observations first = observations != null ? observations : new Observations();
        observations = first;
        return first;
    }

    private void take(Tuning next) {
        tuning = next;
        slots.setLimit(next.maxConcurrent);
    }

    private void moved(Transition transition) {
        synchronized (this) {
            List<Transition> next =
                    new ArrayList<>(history.subList(history.size() < REMEMBERED_TRANSITIONS ? 0 : 1, history.size()));
            next.add(transition);
            history = Collections.unmodifiableList(next);
        }
        String line = (isObserved() ? "observed breaker " : "breaker ") + transition.breaker + ": " + transition;
        if (transition.to == CircuitState.OPEN) {
            Log.warn(line);
        } else {
            Log.info(line);
        }
        board.announce(transition);
    }

    private void withKeys(Consumer<StateMachine> command) {
        if (keys == null) {
            command.accept(machine);
        } else {
            keys.commandAll(command);
        }
    }

    @Override
    public String name() {
        return machine.name();
    }

    @Override
    public Reading read() {
        return machine.read();
    }

    @Override
    public @Nullable Permit admit() {
        return machine.admit();
    }

    @Override
    public Duration retryAfter() {
        return machine.retryAfter();
    }

    @Override
    public void forceOpen() {
        withKeys(StateMachine::forceOpen);
    }

    @Override
    public void forceClosed() {
        withKeys(StateMachine::forceClosed);
    }

    @Override
    public void reset() {
        withKeys(StateMachine::reset);
    }

    @Override
    public void openForFleet(String detail) {
        machine.openForFleet(detail);
    }

    @Override
    public boolean isForced() {
        return machine.isForced();
    }

    @Override
    public boolean isObserved() {
        return tuning.observed;
    }

    @Override
    public @Nullable Failure lastFailure() {
        return machine.lastFailure();
    }

    @Override
    public List<Transition> recentTransitions() {
        return history;
    }

    @Override
    public Settings settings() {
        return machine.settings();
    }

    @Override
    public Map<String, Object> describeSettings() {
        return Collections.unmodifiableMap(tuning.description);
    }

    @Override
    public @Nullable Observations observations() {
        return observations;
    }
}
