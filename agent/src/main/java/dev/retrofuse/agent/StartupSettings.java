package dev.retrofuse.agent;

import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.jvm.Log;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings that come before any config: system properties such as {@code retrofuse.log-level}, or environment variables. */
final class StartupSettings {
    private StartupSettings() {}

    static Path configPath(@Nullable String flagArgument) throws ConfigException {
        String name = flagArgument == null || flagArgument.trim().isEmpty() ? get("config") : flagArgument;
        if (name == null) {
            throw new ConfigException("retrofuse: no config file; write -javaagent:retrofuse-agent.jar=retrofuse.yaml,"
                    + " or =auto to need none, or set retrofuse.config or RETROFUSE_CONFIG");
        }
        try {
            return Paths.get(name);
        } catch (InvalidPathException e) {
            throw new ConfigException(Log.oneLine(name) + ": not a file name in this JVM's locale: " + e.getReason());
        }
    }

    static void configureLog() {
        // The format first, since the other settings may log a warning.
        Log.setFormat(choice("log-format", "text", "json").equals("json") ? Log.Format.JSON : Log.Format.TEXT);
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

    static boolean logsToTheApp() {
        return choice("log-to", "stderr", "slf4j").equals("slf4j");
    }

    private static String choice(String name, String usual, String other) {
        String value = get(name);
        if (value != null && !value.equalsIgnoreCase(usual) && !value.equalsIgnoreCase(other)) {
            Log.warn(name + " is " + usual + " or " + other + ", not \"" + value + "\"; using " + usual);
        }
        return other.equalsIgnoreCase(value) ? other : usual;
    }

    private static @Nullable String get(String name) {
        String variable =
                System.getenv("RETROFUSE_" + name.toUpperCase(Locale.ROOT).replace('-', '_'));
        String value = System.getProperty("retrofuse." + name, variable);
        return value == null || value.trim().isEmpty() ? null : value.trim();
    }
}
