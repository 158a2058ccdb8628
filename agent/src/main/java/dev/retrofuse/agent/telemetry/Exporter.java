package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.status.AgentRegistry;
import java.util.List;

/** Shows the agent's metrics through one copy of a library. It holds the app's objects weakly, as the library may be shared. */
public interface Exporter {
    /**
     * Is called again and again, to catch up with the app and with the agent's breakers.
     *
     * @param beans the singletons of every Spring context that is running
     * @return whether the metrics have anywhere to go
     */
    boolean update(AgentRegistry registry, List<Object> beans) throws ReflectiveOperationException;

    /** Takes back all that it has registered. */
    void close() throws ReflectiveOperationException;
}
