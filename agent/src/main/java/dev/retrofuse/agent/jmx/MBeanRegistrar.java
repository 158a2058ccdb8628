package dev.retrofuse.agent.jmx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Transition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.MBeanNotificationInfo;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.Notification;
import javax.management.NotificationBroadcasterSupport;
import javax.management.ObjectName;
import javax.management.StandardEmitterMBean;
import javax.management.StandardMBean;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import org.jspecify.annotations.Nullable;

/** Keeps an MBean server's {@code dev.retrofuse} domain in step with the registry. */
public final class MBeanRegistrar implements AgentRegistry.Observer {
    private static final String TRANSITION = "dev.retrofuse.transition";
    private static final MBeanNotificationInfo NOTIFICATIONS = new MBeanNotificationInfo(
            new String[] {TRANSITION}, Notification.class.getName(), "The breaker has changed state");

    /** Batches changes. If every call adds or evicts a key, an update for each would keep a core busy. */
    private static final long PAUSE_AFTER_CHANGE_MILLIS = 50;

    private final MBeanServer server;
    private final AgentRegistry registry;

    /** The keys are the breakers, rules and registry that the MBeans represent. */
    private final IdentityHashMap<Object, Registration> registered = new IdentityHashMap<>();

    private long notificationsSent;
    private boolean stopped;

    private MBeanRegistrar(MBeanServer server, AgentRegistry registry) {
        this.server = server;
        this.registry = registry;
    }

    /** @param server an {@code MBeanServer}; the caller cannot name that type, which some runtimes lack */
    public static MBeanRegistrar start(Object server, AgentRegistry registry) {
        MBeanRegistrar registrar = new MBeanRegistrar((MBeanServer) server, registry);
        registry.addObserver(registrar);
        registrar.refresh();
        return registrar;
    }

    public synchronized void stop() {
        stopped = true;
        registry.removeObserver(this);
        refresh();
    }

    @Override
    public void onMembersChanged() {
        refresh();
        LockSupport.parkNanos(MILLISECONDS.toNanos(PAUSE_AFTER_CHANGE_MILLIS));
    }

    @Override
    public void onTransition(Transition transition) {
        Registration registration;
        long sequence;
        synchronized (this) {
            BreakerView breaker = registry.breaker(transition.breaker);
            if (breaker != null && !registered.containsKey(breaker)) {
                refresh();
            }
            registration = registered.get(breaker);
            sequence = ++notificationsSent;
        }
        if (registration != null) {
            String message = transition.breaker + ": " + transition;
            Notification notification =
                    new Notification(TRANSITION, registration.name, sequence, transition.time.toEpochMilli(), message);
            notification.setUserData(details(transition));
            registration.emitter.sendNotification(notification);
        }
    }

    /** Removes before it adds, so the server never has more keys than {@code max-keys}, or two MBeans of one name. */
    public synchronized void refresh() {
        Set<Object> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
        if (!stopped) {
            wanted.add(registry);
            wanted.addAll(registry.rules());
            wanted.addAll(registry.breakers());
        }
        for (Object shown : new ArrayList<>(registered.keySet())) {
            try {
                if (!wanted.contains(shown)) {
                    server.unregisterMBean(requireNonNull(registered.remove(shown)).name);
                }
            } catch (JMException | RuntimeException e) {
                Log.fault("removing an MBean", e);
            }
        }
        for (Object shown : wanted) {
            try {
                if (!registered.containsKey(shown)) {
                    registered.put(shown, register(shown));
                }
            } catch (JMException | RuntimeException e) {
                Log.fault("registering an MBean", e);
            }
        }
    }

    private Registration register(Object shown) throws JMException {
        Registration registration;
        StandardMBean bean;
        if (shown instanceof BreakerView) {
            registration = new Registration("CircuitBreaker,name=" + quote(((BreakerView) shown).name()));
            bean = new StandardEmitterMBean(
                    new BreakerBean((BreakerView) shown), CircuitBreakerMXBean.class, true, registration.emitter);
        } else if (shown instanceof RuleStatus) {
            registration = new Registration("Rule,name=" + quote(((RuleStatus) shown).name()));
            bean = new StandardMBean(new RuleBean((RuleStatus) shown), RuleMXBean.class, true);
        } else {
            registration = new Registration("Agent");
            bean = new StandardMBean(new AgentBean(registry), AgentMXBean.class, true);
        }
        server.registerMBean(bean, registration.name);
        return registration;
    }

    private static String quote(String name) {
        return name.chars().anyMatch(c -> ",=:\"*?\n".indexOf(c) >= 0) ? ObjectName.quote(name) : name;
    }

    private static CompositeData details(Transition transition) {
        Failure last = transition.lastFailure;
        Reading counts = transition.reading;
        Map<String, @Nullable Object> items = new LinkedHashMap<>();
        items.put("breaker", transition.breaker);
        items.put("from", transition.from.name());
        items.put("to", transition.to.name());
        items.put("trigger", transition.trigger.toString());
        items.put("detail", transition.detail);
        items.put("rule", last == null ? null : last.rule);
        items.put("lastFailure", last == null ? null : last.description);
        items.put("successfulCalls", counts.successful);
        items.put("failedCalls", counts.failed);
        items.put("ignoredCalls", counts.ignored);
        items.put("rejectedCalls", counts.rejected);
        String[] names = items.keySet().toArray(new String[0]);
        OpenType<?>[] types = items.values().stream()
                .map(value -> value instanceof Long ? SimpleType.LONG : SimpleType.STRING)
                .toArray(OpenType<?>[]::new);
        try {
            return new CompositeDataSupport(new CompositeType("Transition", "Transition", names, names, types), items);
        } catch (OpenDataException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Registration {
        final ObjectName name;
        final NotificationBroadcasterSupport emitter = new NotificationBroadcasterSupport(NOTIFICATIONS);

        Registration(String typeAndName) throws MalformedObjectNameException {
            name = new ObjectName("dev.retrofuse:type=" + typeAndName);
        }
    }
}
