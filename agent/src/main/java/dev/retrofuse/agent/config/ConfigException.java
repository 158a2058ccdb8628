package dev.retrofuse.agent.config;

/** A config that cannot be used. Its message has one line per error: file, line, key and the fix. */
public final class ConfigException extends Exception {
    private static final long serialVersionUID = 1L;

    public ConfigException(String errors) {
        super(errors, null, false, false);
    }
}
