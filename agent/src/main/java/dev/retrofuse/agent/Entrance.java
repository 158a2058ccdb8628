package dev.retrofuse.agent;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.jvm.Mailbox;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.weave.AdvicePreload;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the launcher hands over. It must not name the bridge's types, since it is what puts them in place. */
public final class Entrance {
    /** Supertypes first. The build renames all but the last, here as everywhere. */
    private static final String[] BRIDGE = {
        "dev.retrofuse.agent.bridge.Orphan",
        "dev.retrofuse.agent.bridge.Activation",
        "dev.retrofuse.agent.bridge.Site",
        "dev.retrofuse.agent.bridge.SocketOperation",
        "dev.retrofuse.agent.bridge.Bridge",
        "java.retrofuse.Bridge"
    };

    private static int bridgeClassesDefined;
    private static boolean flagSeen;
    private static @Nullable Agent running;

    private Entrance() {}

    /** False if the config is not usable. The launcher decides what becomes of the app, then or after an exception. */
    public static synchronized boolean premain(@Nullable String argument, Instrumentation instrumentation)
            throws ReflectiveOperationException, IOException {
        if (flagSeen) {
            Log.warn("the agent is given twice; the first one runs, and this one is ignored (config " + argument + ")");
            return true;
        }
        flagSeen = true;
        return startWith(argument, instrumentation);
    }

    /** The argument is the command line's mailbox or, from any other tool that loads agents, a config file. */
    public static boolean agentmain(@Nullable String argument, Instrumentation instrumentation)
            throws ReflectiveOperationException, IOException {
        if (registry() == null) {
            // An earlier detach has turned the log off.
            Log.setLevel(Log.Level.INFO);
        }
        if (argument != null && argument.startsWith(Mailbox.PREFIX)) {
            RemoteControl.serve(argument.substring(Mailbox.PREFIX.length()), instrumentation);
            return true;
        }
        return startWith(argument, instrumentation);
    }

    private static boolean startWith(@Nullable String config, Instrumentation instrumentation)
            throws ReflectiveOperationException, IOException {
        try {
            if (attach(config, instrumentation) == null) {
                Log.warn("the agent is already running, so this one is ignored (config " + config + ")");
            }
            return true;
        } catch (ConfigException invalid) {
            Log.stderr(String.valueOf(invalid.getMessage()));
            return false;
        }
    }

    /** Null if an agent runs already. */
    static synchronized @Nullable AgentRegistry attach(@Nullable String config, Instrumentation instrumentation)
            throws ConfigException, ReflectiveOperationException, IOException {
        if (running != null) {
            return null;
        }
        StartupSettings.configureLog();
        try {
            running = start(StartupSettings.configPath(config), instrumentation);
        } finally {
            if (running == null) {
                Log.noteInFile("the agent has not started, so the app is UNPROTECTED; stderr says why");
                Log.close();
            }
        }
        // So that the start-up lines come before the app's, and survive an app that halts at once.
        Log.flush();
        return registry();
    }

    static synchronized void detach() throws IOException {
        Agent agent = running;
        running = null;
        if (agent != null) {
            agent.stop();
            Log.info("detached; no method is protected any more");
            // A call that is still running would otherwise write its own lines, and could block on them.
            Log.setLevel(Log.Level.OFF);
            Log.close();
        }
    }

    /** Null while no agent runs. */
    static synchronized @Nullable AgentRegistry registry() {
        return running == null ? null : running.registry();
    }

    private static Agent start(Path configPath, Instrumentation instrumentation)
            throws ConfigException, ReflectiveOperationException, IOException {
        Internals.unlock(instrumentation);
        // A class cannot be defined twice, so a second attempt goes on from where the first one failed.
        for (; bridgeClassesDefined < BRIDGE.length; bridgeClassesDefined++) {
            Internals.defineInBootLoader(BRIDGE[bridgeClassesDefined]);
        }
        // Byte Buddy loads while the config is parsed, and needs the bridge. If the config proves wrong, the bridge
        // stays idle, as it does after a detach.
        AdvicePreload.start();
        ConfigFile file = ConfigFile.named(configPath);
        Config config = file.parse();
        Agent agent = new Agent(configPath, instrumentation);
        agent.start(file, config);
        return agent;
    }
}
