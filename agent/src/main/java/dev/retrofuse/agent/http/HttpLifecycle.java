package dev.retrofuse.agent.http;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.LastingLoop;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Starts, moves and stops the endpoint. It names no type of the JDK's server, as some runtimes lack it. */
public final class HttpLifecycle {
    private static final long CHECK_MILLIS = 1000;

    private final AgentRegistry registry;
    private @Nullable Endpoint endpoint;
    private @Nullable InetSocketAddress wanted;
    private boolean warned;

    public HttpLifecycle(AgentRegistry registry) {
        this.registry = registry;
    }

    /** Does nothing if the endpoint already runs at this address. If it could not start before, tries again. */
    public synchronized void serve(String host, int port) {
        InetSocketAddress address = InetSocketAddress.createUnresolved(host, port);
        if (!address.equals(wanted)) {
            stop();
            wanted = address;
        }
        if (endpoint == null) {
            onOwnThread("starting HTTP", () -> start(host, port));
            Endpoint started = endpoint;
            if (started != null) {
                InetSocketAddress kept = requireNonNull(wanted);
                registry.threads("retrofuse-http-watchdog")
                        .newThread(new LastingLoop("restarting HTTP", () -> keepServing(kept)))
                        .start();
            }
        }
    }

    public synchronized void stop() {
        Endpoint running = endpoint;
        endpoint = null;
        wanted = null;
        warned = false;
        notifyAll();
        if (running != null) {
            onOwnThread("stopping HTTP", running::stop);
            Log.info("HTTP at " + running.url() + " has stopped");
        }
    }

    /** The JVM would otherwise wait 300 ms for the server's thread, as it does for any that is in native code. */
    public synchronized void stopAtExit() {
        wanted = null;
        if (endpoint != null) {
            endpoint.stop();
        }
    }

    private void start(String host, int port) {
        try {
            Class.forName("com.sun.net.httpserver.HttpServer", false, HttpLifecycle.class.getClassLoader());
            Endpoint started = new Endpoint(host, port, registry);
            endpoint = started;
            Log.info("dashboard at " + started.url() + " with /status and /metrics");
        } catch (ClassNotFoundException noModule) {
            warnOnce("this JVM has no jdk.httpserver module; add it with --add-modules, to java or to jlink");
        } catch (IOException | SecurityException e) {
            warnOnce("cannot listen on " + host + " port " + port + " (" + e + "); a reload tries again");
        }
    }

    /** Restarts the server on the same port whenever it breaks, until it is stopped or given another address. */
    @SuppressWarnings("ReferenceEquality") // A later start on an equal address has a watchdog of its own.
    private synchronized void keepServing(InetSocketAddress address) {
        try {
            while (wanted == address) {
                Endpoint running = endpoint;
                if (running != null && running.hasLostAThread()) {
                    running.stop();
                    start(address.getHostString(), running.port());
                }
                wait(CHECK_MILLIS);
            }
        } catch (InterruptedException byTheApp) {
            throw new IllegalStateException(byTheApp);
        }
    }

    private void warnOnce(String reason) {
        if (!warned) {
            warned = true;
            Log.warn("HTTP is off, and the rules work without it: " + reason);
        }
    }

    /** The server's threads are daemons only if a daemon creates them. Otherwise they would keep the JVM alive. */
    private void onOwnThread(String step, Runnable work) {
        try {
            CompletableFuture.runAsync(
                            work,
                            task -> registry.threads("retrofuse-http-lifecycle")
                                    .newThread(task)
                                    .start())
                    .join();
        } catch (RuntimeException | OutOfMemoryError fault) {
            Log.fault(step, fault);
        }
    }
}
