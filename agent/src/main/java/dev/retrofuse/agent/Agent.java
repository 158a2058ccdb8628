package dev.retrofuse.agent;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Site;
import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.timeout.SocketWatch;
import dev.retrofuse.agent.http.HttpLifecycle;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.LastingLoop;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.link.Rules;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.agent.weave.SocketHook;
import dev.retrofuse.agent.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running agent: its rules, its weaver and its observers, under the latest valid config. */
final class Agent implements Weaver.Linker {
    /** A constant, since the fault may be that the heap is full. */
    private static final String RELOAD_FAULT =
            "a fault, which the log names, cut the reload short; it may be partly in force, so reload again";

    private final Path configPath;
    private final AgentRegistry registry;
    private final Rules rules;
    private final Weaver weaver;
    private final SocketHook sockets;
    private final JmxLifecycle jmx;
    private final HttpLifecycle http;
    private final FleetLifecycle fleet;
    private final TelemetryLifecycle telemetry;
    private final ConfigWatcher watcher;
    private final Thread trafficSampler;
    private final Thread exitHook;
    private volatile boolean stopped;

    Agent(Path configPath, Instrumentation instrumentation) {
        this.configPath = configPath;
        String version = Agent.class.getPackage().getImplementationVersion();
        registry = new AgentRegistry(version, ConfigFile.absolute(configPath), this::reload, Exemption::threads);
        rules = new Rules(registry, Scheduler.ofThisJvm(Exemption::threads));
        if (Log.isEnabled(Log.Level.DEBUG)) {
            registry.listeners().add(event -> Log.debug(event.toString()));
        }
        weaver = new Weaver(instrumentation, this, registry.threads("retrofuse-weaver"));
        sockets = new SocketHook(instrumentation, SocketWatch::begin);
        jmx = new JmxLifecycle(registry, instrumentation);
        http = new HttpLifecycle(registry);
        fleet = new FleetLifecycle(registry);
        telemetry = new TelemetryLifecycle(registry, instrumentation);
        watcher = new ConfigWatcher(configPath, this::reload, registry.threads("retrofuse-config"));
        trafficSampler = registry.threads("retrofuse-traffic")
                .newThread(new LastingLoop("sampling the traffic", registry.traffic()::run, () -> stopped));
        exitHook = registry.threads("retrofuse-exit").newThread(this::onExit);
    }

    AgentRegistry registry() {
        return registry;
    }

    /** Starts all of the agent, or throws and leaves none of it. Either way the caller closes the log in the end. */
    synchronized void start(ConfigFile file, Config config) {
        Log.startWriter(registry.threads("retrofuse-log"));
        try {
            telemetry.start();
            Log.info("version " + registry.version() + " with " + count(config) + " from " + registry.configPath());
            ApiService.publish(registry);
            apply(config);
            jmx.start();
            watcher.start(file);
            trafficSampler.start();
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (Throwable fault) {
            stop();
            throw fault;
        }
    }

    /** Restores the app's bytecode. Calls that are running finish under their rules. */
    synchronized void stop() {
        stopped = true;
        for (Runnable step : Arrays.<Runnable>asList(
                () -> Runtime.getRuntime().removeShutdownHook(exitHook),
                watcher::stop,
                trafficSampler::interrupt,
                jmx::stop,
                http::stop,
                telemetry::stop,
                () -> fleet.apply(null),
                // Not a method reference, which would load the class here, outside the try.
                () -> ApiService.withdraw(),
                weaver::stop,
                sockets::remove,
                rules::stop)) {
            try {
                step.run();
            } catch (RuntimeException | Error fault) {
                Log.fault("stopping a part of the agent", fault);
            }
        }
    }

    private synchronized void reload() {
        if (stopped) {
            return;
        }
        try {
            Config config = watcher.load();
            asAgent(() -> apply(config));
            registry.setLastReloadError(null);
            Log.info("reloaded " + count(config) + " from " + registry.configPath());
        } catch (ConfigException invalid) {
            registry.setLastReloadError(invalid.getMessage());
            for (String error : String.valueOf(invalid.getMessage()).split(System.lineSeparator(), -1)) {
                Log.error(error);
            }
            Log.error(configPath + " was not reloaded; the running config stays in force");
        } catch (RuntimeException | Error fault) {
            registry.setLastReloadError(RELOAD_FAULT);
            Log.fault("reloading the config", fault);
            Log.error(configPath + ": " + RELOAD_FAULT);
        }
    }

    private Config apply(Config config) {
        config.warnings.forEach(Log::warn);
        rules.apply(config);
        hookSockets(config);
        weaver.apply(Selector.allOf(config.rules));
        jmx.refresh();
        if (config.http == null) {
            http.stop();
        } else {
            http.serve(config.http.host, config.http.port);
        }
        fleet.apply(config.fleet);
        telemetry.apply(config.telemetry);
        return config;
    }

    /** Keeps the JDK's socket classes woven only while some rule may close a socket. */
    private void hookSockets(Config config) {
        boolean wanted = false;
        for (RuleSpec rule : config.rules) {
            if (rule.timeoutMode == RuleSpec.TimeoutMode.ABORT && rule.mode == Mode.ENFORCE) {
                wanted = true;
                String obstacle = sockets.install();
                if (obstacle != null) {
                    requireNonNull(rules.status(rule.name))
                            .problem("timeout-mode: abort can only interrupt, since the JDK's socket classes cannot"
                                    + " be woven: " + obstacle);
                }
            }
        }
        if (!wanted) {
            sockets.remove();
        }
    }

    private void onExit() {
        try {
            reportRulesThatNeverMatched();
        } finally {
            boolean logWorks = Log.flush();
            Internals.runAfterShutdownHooks(() -> {
                http.stopAtExit();
                // The app's hooks may have caused more lines.
                if (logWorks) {
                    Log.flush();
                }
            });
        }
    }

    private void reportRulesThatNeverMatched() {
        for (RuleStatus rule : registry.rules()) {
            if (!rule.hasEverMatched() && !rule.mode().equals(Mode.OFF.toString())) {
                Log.warn("rule " + rule.name() + " never matched a method, so it protected nothing");
            }
        }
    }

    private static String count(Config config) {
        return config.rules.size() == 1 ? "1 rule" : config.rules.size() + " rules";
    }

    @Override
    public @Nullable RuleStatus status(String rule) {
        return rules.status(rule);
    }

    @Override
    public Site bind(WovenMethod method, List<Selector> claims) {
        return rules.bind(method, claims);
    }

    @Override
    public <T extends @Nullable Object> T asAgent(Supplier<T> work) {
        return Exemption.asAgent(work);
    }
}
