package dev.retrofuse.agent;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.jvm.Mailbox;
import dev.retrofuse.agent.status.Board;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the launcher hands over. It must not name the bridge's types, since it is what puts them in place. */
public final class Entrance {
    private static final int BAD_CONFIG = 2;
    /** Supertypes first. The build renames the first three, here as everywhere. */
    private static final String[] BRIDGE = {
        "dev.retrofuse.agent.bridge.Activation",
        "dev.retrofuse.agent.bridge.Site",
        "dev.retrofuse.agent.bridge.Bridge",
        "java.retrofuse.Bridge"
    };

    private static boolean bridgeInPlace;
    private static boolean flagSeen;
    private static @Nullable Agent running;

    private Entrance() {}

    public static synchronized void premain(@Nullable String argument, Instrumentation instrumentation, File jar)
            throws ReflectiveOperationException, IOException {
        if (StartupSettings.isToolThatInheritedTheFlag(jar)) {
            return;
        }
        if (flagSeen) {
            Log.warn("the agent is given twice; the first one runs, and this one is ignored (config " + argument + ")");
            return;
        }
        flagSeen = true;
        StartupSettings.configureLog();
        try {
            start(StartupSettings.configPath(argument), instrumentation);
        } catch (ConfigException invalid) {
            Log.stderr(String.valueOf(invalid.getMessage()));
            if (StartupSettings.runsUnprotectedOnError()) {
                Log.warn("the config is not usable and on-error is warn, so the app runs UNPROTECTED");
            } else {
                System.exit(BAD_CONFIG);
            }
        }
    }

    /** The argument is the command line's mailbox or, from any other tool that loads agents, a config file. */
    public static void agentmain(@Nullable String argument, Instrumentation instrumentation, File jar)
            throws ReflectiveOperationException, IOException {
        if (argument != null && argument.startsWith(Mailbox.PREFIX)) {
            RemoteControl.serve(argument.substring(Mailbox.PREFIX.length()), instrumentation);
            return;
        }
        try {
            if (attach(argument, instrumentation) == null) {
                Log.warn("the agent is already running, so this one is ignored (config " + argument + ")");
            }
        } catch (ConfigException invalid) {
            Log.stderr(String.valueOf(invalid.getMessage()));
            Log.warn("the config is not usable, so the agent has not started and the app runs UNPROTECTED");
        }
    }

    /** Null if an agent runs already. */
    static synchronized @Nullable Board attach(@Nullable String config, Instrumentation instrumentation)
            throws ConfigException, ReflectiveOperationException, IOException {
        if (running != null) {
            return null;
        }
        Log.close();
        StartupSettings.configureLog();
        start(StartupSettings.configPath(config), instrumentation);
        return board();
    }

    static synchronized void detach() throws IOException {
        Agent agent = running;
        running = null;
        if (agent != null) {
            agent.stop();
            Log.close();
        }
    }

    /** Null while no agent runs. */
    static synchronized @Nullable Board board() {
        return running == null ? null : running.board();
    }

    private static void start(Path configPath, Instrumentation instrumentation)
            throws ConfigException, ReflectiveOperationException, IOException {
        ConfigFile file = ConfigFile.read(configPath);
        Config config = file.parse();
        if (!bridgeInPlace) {
            Internals.unlock(instrumentation);
            for (String className : BRIDGE) {
                Internals.defineInBootLoader(className);
            }
            bridgeInPlace = true;
        }
        running = new Agent(configPath, instrumentation);
        running.start(file, config);
    }
}
