package dev.retrofuse.agent.guard.breaker;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.auto.AutoBreaker;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.limit.Bulkhead;
import dev.retrofuse.agent.guard.limit.RateLimiter;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.AutoReport;
import dev.retrofuse.agent.status.BreakerHistory;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Refusal;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.StateMachine;
import dev.retrofuse.internal.Transition;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A state machine with what the agent adds to it: limits, keys, a history, and a place in the registry. */
public final class Breaker implements BreakerView {
    final StateMachine machine;
    final Scheduler scheduler;
    final Bulkhead bulkhead = new Bulkhead();
    final RateLimiter rateLimiter = new RateLimiter();
    volatile BreakerConfig config;

    /** Null unless it is on auto. It outlasts reloads, and with it what has been learnt. */
    volatile @Nullable AutoBreaker auto;

    /** False if a call takes nothing from it but the state's permit. It follows from the two fields above. */
    volatile boolean tracksCalls;

    /** For eviction: set by each call of a keyed breaker, and cleared as the search for an idle one passes. */
    volatile boolean recentlyUsed;

    /** For eviction: how many new keys had met the full table when it was last used. */
    volatile long lastUsed;

    final AgentRegistry registry;
    private final @Nullable KeyedBreakers keys;

    /** Both null unless it is a key's. */
    private final @Nullable String parent;

    private final @Nullable String key;
    private final BreakerHistory history = new BreakerHistory();
    private volatile @Nullable Observations observations;

    public Breaker(String name, BreakerConfig config, Scheduler scheduler, AgentRegistry registry) {
        this.registry = registry;
        this.scheduler = scheduler;
        this.config = config;
        this.machine = new StateMachine(name, config.settings, scheduler, this::moved);
        this.keys = new KeyedBreakers(this, registry);
        this.parent = null;
        this.key = null;
        applyConfig();
    }

    Breaker(Breaker parent, String key) {
        this.registry = parent.registry;
        this.scheduler = parent.scheduler;
        this.config = parent.config.forKey(key);
        this.machine = new StateMachine(
                AgentRegistry.nameOf(parent.name(), key), parent.machine, config.settings, this::moved);
        this.keys = null;
        this.parent = parent.name();
        this.key = key;
        applyConfig();
    }

    /** Takes new settings, for its keys too, and keeps the state and the totals. */
    public void reconfigure(BreakerConfig next) {
        machine.reconfigure(next.settings);
        config = next;
        applyConfig();
        requireNonNull(keys).followParent();
    }

    /** Removes it and its keys from the registry. */
    public void retire() {
        registry.remove(this);
        requireNonNull(keys).retire();
    }

    public CircuitState state() {
        return machine.state();
    }

    /** Counts only calls that have a key, a limit or a measurement, or are on auto. */
    public int callsInFlight() {
        AutoBreaker steering = auto;
        return Math.max(bulkhead.inFlight(), steering == null ? 0 : steering.callsRunning());
    }

    public long maxWaitNanos() {
        return config.maxWaitNanos;
    }

    /** Whether a call may have to queue for its limits, or for those of a key. */
    public boolean queuesCalls() {
        return config.holdsForAny(each -> each.maxWaitNanos > 0);
    }

    void follow(Breaker parent, String key) {
        BreakerConfig next = parent.config.forKey(key);
        machine.follow(parent.machine, next.settings);
        config = next;
        applyConfig();
    }

    Breaker forKey(@Nullable String key, RuleStatus rule) {
        return key == null || keys == null ? this : keys.get(key, rule);
    }

    void countRejection(Refusal reason, boolean onlyObserved) {
        machine.countRejection(reason, onlyObserved);
        history.noteRefusal(reason, !config.primaries.isEmpty());
    }

    /** A key's breaker must know its calls in flight, since it is not evicted while it has any. */
    boolean isForKey() {
        return keys == null;
    }

    Observations measured() {
        Observations known = observations;
        return known != null ? known : startMeasuring();
    }

    private void applyConfig() {
        bulkhead.setLimit(config.maxConcurrent);
        if (config.settings.auto != (auto != null)) {
            auto = config.settings.auto ? new AutoBreaker(machine, scheduler) : null;
        }
        tracksCalls = config.settings.auto || config.hasLimits() || config.timesCalls() || isForKey();
    }

    private synchronized Observations startMeasuring() {
        Observations first = observations != null ? observations : new Observations();
        observations = first;
        registry.membersChanged();
        return first;
    }

    private void moved(Transition transition) {
        AutoBreaker steering = auto;
        if (steering != null) {
            steering.moved(transition);
        }
        history.noteTransition(transition, isObserved());
        String line = (isObserved() ? "observed breaker " : "breaker ") + transition.breaker + ": " + transition;
        if (transition.to == CircuitState.OPEN
                || (transition.from == CircuitState.CLOSED && transition.to == CircuitState.HALF_OPEN)) {
            Log.warn(line);
        } else {
            Log.info(line);
        }
        registry.announce(transition);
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
        return auto == null ? machine.admit() : ApiAdmission.admit(this);
    }

    @Override
    public Duration retryAfter() {
        AutoBreaker steering = auto;
        return steering == null || machine.isForced() ? machine.retryAfter() : steering.retryAfter();
    }

    /** Whether a call that merely takes long counts against it, or against a key. */
    public boolean judgesByTime() {
        return config.holdsForAny(each -> each.settings.auto || each.settings.slowCall != null);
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
        return config.observed;
    }

    @Override
    public @Nullable Failure lastFailure() {
        return machine.lastFailure();
    }

    @Override
    public Reading peek() {
        return machine.peek();
    }

    @Override
    public BreakerHistory history() {
        return history;
    }

    @Override
    public @Nullable String parent() {
        return parent;
    }

    @Override
    public List<BreakerView> primaries() {
        return config.primaries.stream()
                .map(name -> registry.breaker(name, key))
                .filter(Objects::nonNull)
                .collect(Collectors.toList());
    }

    @Override
    public @Nullable Duration probeAge() {
        AutoBreaker steering = auto;
        return steering == null || machine.isForced() ? machine.probeAge() : steering.probeAge();
    }

    @Override
    public Settings settings() {
        return machine.settings();
    }

    @Override
    public Map<String, Object> describeSettings() {
        return Collections.unmodifiableMap(config.description);
    }

    @Override
    public @Nullable AutoReport auto() {
        AutoBreaker steering = auto;
        return steering == null ? null : steering.report();
    }

    @Override
    public @Nullable Observations observations() {
        return observations;
    }
}
