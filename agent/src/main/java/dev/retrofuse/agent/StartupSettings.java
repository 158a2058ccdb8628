package dev.retrofuse.agent;

import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.jvm.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings that come before any config: system properties such as {@code retrofuse.log-level}, or their twins. */
final class StartupSettings {
    /** The JDK's tools, as Java 8 and later releases name their main classes. Running a source file is not among them. */
    private static final String[] TOOLS = {
        "sun.tools.", "sun.security.tools.", "com.sun.tools.javac.Main", "com.sun.tools.javap.", "com.sun.tools.jdeps.",
        "com.sun.tools.javadoc.", "com.sun.tools.example.debug.", "sun.jvm.hotspot.", "jdk.tools.", "jdk.javadoc.",
        "jdk.jfr.internal.tool.", "jdk.jpackage.", "jdk.internal.jshell.tool."
    };

    private StartupSettings() {}

    /**
     * {@code JAVA_TOOL_OPTIONS} reaches every JVM in a container, so also {@code keytool}, {@code jcmd} and our own
     * command line. Those must neither fail for want of the config nor take the app's port.
     */
    static boolean isToolThatInheritedTheFlag(File agentJar) {
        String command = System.getProperty("sun.java.command", "");
        String main = command.substring(0, (command + " ").indexOf(' '));
        for (String tool : TOOLS) {
            if (main.startsWith(tool, main.indexOf('/') + 1)) {
                return true;
            }
        }
        // Java 8 adds each agent's jar to the class path.
        String classPath = System.getProperty("java.class.path", "").split(File.pathSeparator, -1)[0];
        try {
            return !classPath.isEmpty()
                    && command.startsWith(classPath)
                    && new File(classPath).getCanonicalFile().equals(agentJar.getCanonicalFile());
        } catch (IOException notOneFile) {
            return false;
        }
    }

    static Path configPath(@Nullable String flagArgument) throws ConfigException {
        String name = flagArgument == null || flagArgument.trim().isEmpty() ? get("config") : flagArgument;
        if (name == null) {
            throw new ConfigException("retrofuse: no config file; write -javaagent:retrofuse-agent.jar=retrofuse.yaml,"
                    + " or set retrofuse.config or RETROFUSE_CONFIG");
        }
        try {
            return Paths.get(name);
        } catch (InvalidPathException e) {
            throw new ConfigException(Log.oneLine(name) + ": not a file name in this JVM's locale: " + e.getReason());
        }
    }

    static boolean runsUnprotectedOnError() {
        String onError = get("on-error");
        if (onError != null && !onError.equalsIgnoreCase("warn") && !onError.equalsIgnoreCase("fail")) {
            Log.stderr("retrofuse: on-error is fail or warn, not \"" + Log.oneLine(onError) + "\"");
        }
        return "warn".equalsIgnoreCase(onError);
    }

    static void configureLog() {
        String file = get("log-file");
        String level = get("log-level");
        try {
            if (file != null) {
                Log.appendTo(file);
            }
        } catch (IOException e) {
            Log.warn("log-file cannot be written, so the log stays here: " + e.getMessage());
        }
        try {
            if (level != null) {
                Log.setLevel(Log.Level.valueOf(level.toUpperCase(Locale.ROOT).replace("WARNING", "WARN")));
            }
        } catch (IllegalArgumentException e) {
            Log.warn("log-level is debug, info, warn, error or off, not \"" + level + "\"; using info");
        }
    }

    private static @Nullable String get(String name) {
        String twin = System.getenv("RETROFUSE_" + name.toUpperCase(Locale.ROOT).replace('-', '_'));
        String value = System.getProperty("retrofuse." + name, twin);
        return value == null || value.trim().isEmpty() ? null : value.trim();
    }
}
