package dev.retrofuse.agent.status;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Transition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Everything that a running agent shows. Observers read it, and are told of changes in order, off the call path. */
public final class Board {
    private static final int MAX_QUEUED_EVENTS = 10_000;

    private final String version;
    private final Path configPath;
    private final Runnable reload;
    private final Function<String, ThreadFactory> threads;
    private final Map<String, BreakerView> breakers = new ConcurrentHashMap<>();
    private final List<Observer> observers = new CopyOnWriteArrayList<>();
    private final AtomicBoolean changeQueued = new AtomicBoolean();
    private final ThreadPoolExecutor events;
    private volatile List<RuleStatus> rules = Collections.emptyList();
    private volatile @Nullable String lastReloadError;
    private volatile @Nullable FleetView fleet;

    public Board(String version, Path configPath, Runnable reload, Function<String, ThreadFactory> threads) {
        this.version = version;
        this.configPath = configPath;
        this.reload = reload;
        this.threads = threads;
        events = new ThreadPoolExecutor(
                0, 1, 2, SECONDS, new LinkedBlockingQueue<>(MAX_QUEUED_EVENTS), threads.apply("retrofuse-events"));
    }

    public String version() {
        return version;
    }

    public Path configPath() {
        return configPath;
    }

    /** Daemon threads whose own calls no rule applies to. */
    public ThreadFactory threads(String name) {
        return threads.apply(name);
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

    /** In the order of the file. */
    public List<RuleStatus> rules() {
        return rules;
    }

    public void setRules(List<RuleStatus> current) {
        rules = Collections.unmodifiableList(new ArrayList<>(current));
        membersChanged();
    }

    /** Sorted by name, keyed ones included. */
    public List<BreakerView> breakers() {
        List<BreakerView> all = new ArrayList<>(breakers.values());
        // A copy made while keys come and go can hold a key and its successor. Those that are still there cannot.
        all.removeIf(breaker -> breakers.get(breaker.name()) != breaker);
        all.sort(Comparator.comparing(BreakerView::name));
        return all;
    }

    public @Nullable BreakerView breaker(String name) {
        return breakers.get(name);
    }

    public void add(BreakerView breaker) {
        breakers.putIfAbsent(breaker.name(), breaker);
        FleetView joined = fleet;
        if (joined != null) {
            joined.welcome(breaker);
        }
        membersChanged();
    }

    public void remove(BreakerView breaker) {
        breakers.remove(breaker.name(), breaker);
        membersChanged();
    }

    public void addObserver(Observer observer) {
        observers.add(observer);
    }

    public void removeObserver(Observer observer) {
        observers.remove(observer);
    }

    public void announce(Transition transition) {
        tell(() -> toEach(observer -> observer.onTransition(transition)));
    }

    private void membersChanged() {
        if (!observers.isEmpty() && !changeQueued.get() && changeQueued.compareAndSet(false, true)) {
            boolean queued = tell(() -> {
                changeQueued.set(false);
                toEach(Observer::onMembersChanged);
            });
            if (!queued) {
                changeQueued.set(false);
            }
        }
    }

    private boolean tell(Runnable event) {
        try {
            events.execute(event);
            return true;
        } catch (RejectedExecutionException | OutOfMemoryError stuckListenerOrNoThread) {
            Log.fault("queueing an event for the listeners", stuckListenerOrNoThread);
            return false;
        }
    }

    private void toEach(Consumer<Observer> event) {
        for (Observer observer : observers) {
            try {
                event.accept(observer);
            } catch (Throwable fault) {
                Log.fault("telling a listener", fault);
            }
        }
    }

    /** Hears of changes on the board's one event thread. */
    public interface Observer {
        void onTransition(Transition transition);

        /** Breakers or rules have come or gone. A burst of changes may arrive as one. */
        default void onMembersChanged() {}
    }
}
