package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Transition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that a running agent shows. Observers read it, and are told of changes in order, off the call path. */
public final class AgentRegistry {
    private final String version;
    private final Path configPath;
    private final Runnable reload;
    private final Function<String, ThreadFactory> threads;
    private final Map<String, BreakerView> breakers = new ConcurrentHashMap<>();
    private final List<EventQueue> queues = new CopyOnWriteArrayList<>();
    private final CallListeners listeners = new CallListeners();
    private final TrafficSampler traffic = new TrafficSampler(breakers.values());
    private volatile List<RuleStatus> rules = Collections.emptyList();
    private volatile @Nullable String lastReloadError;
    private volatile @Nullable FleetView fleet;

    public AgentRegistry(String version, Path configPath, Runnable reload, Function<String, ThreadFactory> threads) {
        this.version = version;
        this.configPath = configPath;
        this.reload = reload;
        this.threads = threads;
    }

    public String version() {
        return version;
    }

    /** Absolute, or else {@code auto} for the built-in config. */
    public Path configPath() {
        return configPath;
    }

    /** Daemon threads whose own calls no rule applies to. */
    public ThreadFactory threads(String name) {
        return threads.apply(name);
    }

    public CallListeners listeners() {
        return listeners;
    }

    public TrafficSampler traffic() {
        return traffic;
    }

    /** Reads the config file again, now. {@link #lastReloadError} then says how it went. */
    public void reload() {
        reload.run();
    }

    /** Why the file on disk is not the config in force; null if it is. */
    public @Nullable String lastReloadError() {
        return lastReloadError;
    }

    public void setLastReloadError(@Nullable String error) {
        lastReloadError = error;
    }

    /** Null unless the config joins one. */
    public @Nullable FleetView fleet() {
        return fleet;
    }

    public void setFleet(@Nullable FleetView joined) {
        fleet = joined;
    }

    /** In the order of the file, without the optional ones whose classes have not loaded. */
    public List<RuleStatus> rules() {
        return rules.stream().filter(rule -> !rule.isDormant()).collect(Collectors.toList());
    }

    public void setRules(List<RuleStatus> current) {
        current.forEach(rule -> rule.onAwake(this::membersChanged));
        rules = Collections.unmodifiableList(new ArrayList<>(current));
        membersChanged();
    }

    /** Sorted by name, keyed ones included, without those of the rules that {@link #rules} leaves out. */
    public List<BreakerView> breakers() {
        List<BreakerView> all = new ArrayList<>(breakers.values());
        // A copy made while keys come and go can hold a key and its successor. Those that are still there cannot.
        all.removeIf(breaker -> breakers.get(breaker.name()) != breaker);
        Set<String> unused = dormantBreakers();
        all.removeIf(breaker -> unused.contains(breaker.name()) && !breaker.isForced());
        all.sort(Comparator.comparing(BreakerView::name));
        return all;
    }

    public @Nullable BreakerView breaker(String name) {
        return breakers.get(name);
    }

    /** The key's own breaker, or else the parent. */
    public @Nullable BreakerView breaker(String parent, @Nullable String key) {
        BreakerView own = key == null ? null : breakers.get(nameOf(parent, key));
        return own != null ? own : breakers.get(parent);
    }

    public static String nameOf(String parent, String key) {
        return parent + "[" + key + "]";
    }

    public void add(BreakerView breaker) {
        breakers.putIfAbsent(breaker.name(), breaker);
        FleetView joined = fleet;
        if (joined != null) {
            joined.openIfQuorum(breaker);
        }
        membersChanged();
    }

    public void remove(BreakerView breaker) {
        breakers.remove(breaker.name(), breaker);
        membersChanged();
    }

    public void addObserver(Observer observer) {
        queues.add(new EventQueue(observer, threads("retrofuse-events")));
    }

    public void removeObserver(Observer observer) {
        queues.stream().filter(queue -> queue.observer == observer).forEach(EventQueue::close);
        queues.removeIf(queue -> queue.observer == observer);
    }

    public void announce(Transition transition) {
        queues.forEach(queue -> queue.announce(transition));
        listeners.tell(transition);
    }

    /** Also for a breaker that has begun to report more than it did. */
    public void membersChanged() {
        queues.forEach(EventQueue::membersChanged);
    }

    private Set<String> dormantBreakers() {
        List<RuleStatus> current = rules;
        Set<String> names = current.stream()
                .filter(rule -> rule.isDormant() && rule.breaker().equals(rule.name()))
                .map(RuleStatus::breaker)
                .collect(Collectors.toCollection(HashSet::new));
        current.stream().filter(rule -> !rule.isDormant()).forEach(rule -> names.remove(rule.breaker()));
        return names;
    }

    /** Hears of changes in order, on a thread of its own, so a slow one delays no other. */
    public interface Observer {
        void onTransition(Transition transition);

        /** Breakers or rules have come or gone. A burst of changes may arrive as one. */
        default void onMembersChanged() {}
    }
}
