package dev.retrofuse.internal;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.BreakerListener;
import dev.retrofuse.CircuitState;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This copy of the API's line to the agent.
 *
 * <p>The agent has a private copy of these classes, and each app in the JVM may have another, of any release. So they
 * talk in JDK types only, through a class that the agent puts in the boot loader. <b>The words and shapes below are
 * frozen:</b> add to them, never change them.
 *
 * <pre>
 * Bridge.breakers()      null, or a Function: a name to that breaker or null; null to a List of all breakers
 * Bridge.listeners()     a weak Set of Consumers of {breaker, from, to, cause}
 * </pre>
 *
 * {@link RemoteCircuit} describes a breaker.
 */
public final class AgentConnection {
    private final List<BreakerListener> listeners = new CopyOnWriteArrayList<>();

    /** The agent holds this weakly, so listening never keeps an undeployed app alive. */
    private final Consumer<String[]> receiver = this::deliver;

    private volatile @Nullable Class<?> bridge;

    public boolean isRunning() {
        return ask("breakers") != null;
    }

    public Optional<Circuit> find(String name) {
        return Optional.ofNullable(lookUp(requireNonNull(name, "name"))).map(RemoteCircuit::new);
    }

    public List<Circuit> all() {
        List<?> breakers = (List<?>) lookUp(null);
        return breakers == null
                ? Collections.emptyList()
                : breakers.stream().map(RemoteCircuit::new).collect(Collectors.toList());
    }

    public void addListener(BreakerListener listener) {
        listeners.add(listener);
        if (connect() != null) {
            subscribe();
        }
    }

    public void removeListener(BreakerListener listener) {
        listeners.remove(listener);
        if (bridge != null) {
            subscribe();
        }
    }

    @SuppressWarnings("unchecked")
    private @Nullable Object lookUp(@Nullable String name) {
        Function<@Nullable String, @Nullable Object> breakers =
                (Function<@Nullable String, @Nullable Object>) ask("breakers");
        return breakers == null ? null : breakers.apply(name);
    }

    private @Nullable Object ask(String question) {
        Class<?> connected = connect();
        try {
            return connected == null ? null : connected.getMethod(question).invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the Retrofuse agent does not answer " + question, e);
        }
    }

    /** Tried on each use until it works, since an agent can be attached at any time. */
    private @Nullable Class<?> connect() {
        if (bridge == null) {
            try {
                bridge = Class.forName("java.retrofuse.Bridge", true, null);
            } catch (ClassNotFoundException noAgent) {
                return null;
            }
            subscribe();
        }
        return bridge;
    }

    /** Only while there is a listener: an undeployed app that has none must not be called until it is collected. */
    @SuppressWarnings("unchecked")
    private synchronized void subscribe() {
        Set<Consumer<String[]>> receivers = (Set<Consumer<String[]>>) requireNonNull(ask("listeners"));
        if (listeners.isEmpty()) {
            receivers.remove(receiver);
        } else {
            receivers.add(receiver);
        }
    }

    /** Tells every listener, and then throws what the last failing one threw, for the agent to log. */
    private void deliver(String[] event) {
        RuntimeException fault = null;
        for (BreakerListener listener : listeners) {
            try {
                listener.onTransition(
                        event[0], CircuitState.valueOf(event[1]), CircuitState.valueOf(event[2]), event[3]);
            } catch (RuntimeException e) {
                fault = e;
            }
        }
        if (fault != null) {
            throw fault;
        }
    }
}
