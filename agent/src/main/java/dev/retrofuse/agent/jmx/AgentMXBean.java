package dev.retrofuse.agent.jmx;

import org.jspecify.annotations.Nullable;

/** {@code dev.retrofuse:type=Agent}. */
public interface AgentMXBean {
    String getVersion();

    String getConfigPath();

    /** Null while the file on disk is the config in force. */
    @Nullable
    String getLastReloadError();

    /** Null unless the config joins a fleet. */
    @Nullable
    Boolean getFleetConnected();

    /** Reads the config file now. If it is invalid, the running config stays, and LastReloadError says why. */
    void reload();
}
