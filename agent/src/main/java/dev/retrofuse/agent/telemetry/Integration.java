package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.jvm.LastingLoop;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.jvm.SpringFactories;
import dev.retrofuse.agent.status.AgentRegistry;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * One entry of {@code telemetry}. Its thread looks for where the app wants metrics, which is known only some time after the
 * library has loaded, when the app has set it up. It looks often at first and then seldom: see {@link AppLibrary} for why.
 */
public abstract class Integration {
    private static final long SHORTEST_PAUSE_NANOS = Duration.ofMillis(100).toNanos();
    private static final long LONGEST_PAUSE_NANOS = Duration.ofMinutes(1).toNanos();

    /** Few apps take longer to start. */
    private static final long PATIENCE_NANOS = Duration.ofMinutes(2).toNanos();

    final AgentRegistry registry;

    private final String name;
    private final Instrumentation instrumentation;
    private final List<AppLibrary<?>> libraries = new ArrayList<>();
    private final AppLibrary<Class<?>> spring;
    private final Semaphore changes = new Semaphore(0);
    private final long startedAt = System.nanoTime();
    private volatile long lastNewCopy = startedAt;
    private volatile boolean stopped;

    // Guarded by this object's monitor.
    private boolean exports;
    private boolean warned;

    Integration(String name, AgentRegistry registry, Instrumentation instrumentation) {
        this.name = name;
        this.registry = registry;
        this.instrumentation = instrumentation;
        this.spring = library(SpringFactories.TYPE, type -> type);
    }

    public void start() {
        libraries.forEach(library -> library.watch(instrumentation));
        registry.threads("retrofuse-" + name)
                .newThread(new LastingLoop("exporting to " + name, this::run))
                .start();
    }

    public synchronized void stop() {
        stopped = true;
        lookSoon();
        for (Exporter exporter : exporters()) {
            try {
                exporter.close();
            } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
                Log.fault("leaving " + name, fault);
            }
        }
        libraries.forEach(library -> library.stopWatching(instrumentation));
    }

    /** Those that should have the metrics now. */
    abstract List<Exporter> exporters();

    /** What the operator should check if none of them has anywhere to send them. */
    abstract String whyNoMetrics();

    final <T> AppLibrary<T> library(String className, AppLibrary.Connector<T> connector) {
        AppLibrary<T> library = new AppLibrary<>(className, connector, () -> {
            lastNewCopy = System.nanoTime();
            lookSoon();
        });
        libraries.add(library);
        return library;
    }

    final void lookSoon() {
        changes.release();
    }

    private void run() {
        try {
            while (!stopped) {
                changes.drainPermits();
                long start = System.nanoTime();
                look();
                long now = System.nanoTime();
                // Keys may come and go all the time, and this is to take no more than a fifth of a core even then.
                TimeUnit.NANOSECONDS.sleep(
                        Math.max(SHORTEST_PAUSE_NANOS, Math.min(LONGEST_PAUSE_NANOS, 4 * (now - start))));
                boolean unused = changes.tryAcquire(
                        Math.min(LONGEST_PAUSE_NANOS, (now - lastNewCopy) / 20), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException byTheApp) {
            throw new IllegalStateException(byTheApp);
        }
    }

    private synchronized void look() {
        if (stopped) {
            return;
        }
        List<Object> beans = new ArrayList<>();
        for (Class<?> factoryType : spring.started()) {
            try {
                beans.addAll(SpringSingletons.of(factoryType));
            } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
                Log.fault("listing Spring's beans", fault);
            }
        }
        boolean found = false;
        for (Exporter exporter : exporters()) {
            try {
                found |= exporter.update(registry, beans);
            } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
                Log.fault("exporting to " + name, fault);
            }
        }
        if (found && !exports) {
            exports = true;
            Log.info("telemetry: the metrics go to the app's " + name);
        } else if (!exports && !warned && System.nanoTime() - startedAt > PATIENCE_NANOS) {
            warned = true;
            Log.warn("telemetry: no metrics go to " + name + " yet, since " + whyNoMetrics());
        }
    }
}
