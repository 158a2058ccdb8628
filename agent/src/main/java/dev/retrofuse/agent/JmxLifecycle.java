package dev.retrofuse.agent;

import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.jmx.MBeanRegistrar;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.LoadedClasses;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Starts JMX once the app has made the platform MBean server. It names no JMX type, as some runtimes lack JMX. */
final class JmxLifecycle {
    private static final String FACTORY = "java.lang.management.ManagementFactory";

    private final AgentRegistry registry;
    private final Instrumentation instrumentation;
    private @Nullable MBeanRegistrar registrar;
    private boolean stopped;

    JmxLifecycle(AgentRegistry registry, Instrumentation instrumentation) {
        this.registry = registry;
        this.instrumentation = instrumentation;
    }

    void start() {
        Bridge.awaitPlatformServer(this::serve);
        for (Class<?> loaded : LoadedClasses.of(instrumentation)) {
            if (loaded.getName().equals(FACTORY)) {
                serveIfMade(loaded);
            }
        }
        try {
            Class.forName("javax.management.MBeanServer", false, null);
        } catch (ClassNotFoundException noModule) {
            Log.info("this runtime has no java.management module, so JMX is off");
        }
    }

    /** Updates the MBeans now, so that they match the config by the time a reload returns. */
    synchronized void refresh() {
        if (registrar != null) {
            registrar.refresh();
        }
    }

    synchronized void stop() {
        stopped = true;
        Bridge.awaitPlatformServer(null);
        if (registrar != null) {
            registrar.stop();
        }
    }

    private void serveIfMade(Class<?> factory) {
        try {
            Object server = Internals.lookup()
                    .unreflectGetter(factory.getDeclaredField("platformMBeanServer"))
                    .invoke();
            if (server != null) {
                serve(server);
            }
        } catch (Throwable fault) {
            Log.fault("looking for the platform MBean server", fault);
        }
    }

    private synchronized void serve(Object server) {
        Bridge.awaitPlatformServer(null);
        try {
            if (registrar == null && !stopped) {
                registrar = MBeanRegistrar.start(server, registry);
            }
        } catch (Throwable fault) {
            Log.fault("starting JMX", fault);
        }
    }
}
