package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.Board;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.StateMachine;
import dev.retrofuse.internal.Transition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A state machine with what the agent adds to it: a gate, keys, a history, and a place on the board. */
public final class Breaker implements BreakerView {
    private static final int REMEMBERED_TRANSITIONS = 20;

    final StateMachine machine;
    final Gate gate;

    /** For eviction: set by each call of a keyed breaker, and cleared as the search for an idle one passes. */
    volatile boolean recentlyUsed;

    private final Board board;
    private final @Nullable KeyedBreakers keys;
    private volatile List<Transition> history = Collections.emptyList();

    public Breaker(String name, Tuning tuning, Scheduler scheduler, Board board) {
        this.board = board;
        this.machine = new StateMachine(name, tuning.settings, scheduler.clock, this::moved);
        this.gate = new Gate(this, machine, scheduler.clock, tuning);
        this.keys = new KeyedBreakers(this, board);
    }

    Breaker(Breaker parent, String key) {
        this.board = parent.board;
        this.machine = new StateMachine(parent.name() + "[" + key + "]", parent.machine, this::moved);
        this.gate = new Gate(this, machine, parent.gate.clock, parent.gate.tuning());
        this.keys = null;
    }

    /** Takes new settings, for its keys too, and keeps the state and the totals. */
    public void retune(Tuning next) {
        machine.reconfigure(next.settings);
        gate.retune(next);
        requireNonNull(keys).followParent();
    }

    /** Takes it and its keys off the board. */
    public void retire() {
        board.remove(this);
        requireNonNull(keys).retire();
    }

    void follow(Breaker parent) {
        machine.follow(parent.machine);
        gate.retune(parent.gate.tuning());
    }

    int maxKeys() {
        return gate.tuning().maxKeys;
    }

    Breaker forKey(@Nullable String key) {
        return key == null || keys == null ? this : keys.get(key);
    }

    /** Whether its state's own permit is all that a call needs. */
    boolean isBare() {
        Tuning current = gate.tuning();
        return keys != null && !current.hasLimits() && !current.timesCalls();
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
        return gate.tuning().observed;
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
        return Collections.unmodifiableMap(gate.tuning().description);
    }

    @Override
    public @Nullable Observations observations() {
        return gate.observations();
    }
}
