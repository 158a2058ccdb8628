package dev.retrofuse.agent.jmx;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.FleetView;
import org.jspecify.annotations.Nullable;

/** The agent's own MBean. */
final class AgentBean implements AgentMXBean {
    private final AgentRegistry registry;

    AgentBean(AgentRegistry registry) {
        this.registry = registry;
    }

    @Override
    public String getVersion() {
        return registry.version();
    }

    @Override
    public String getConfigPath() {
        return registry.configPath().toString();
    }

    @Override
    public @Nullable String getLastReloadError() {
        return registry.lastReloadError();
    }

    @Override
    public @Nullable Boolean getFleetConnected() {
        FleetView fleet = registry.fleet();
        return fleet == null ? null : fleet.isConnected();
    }

    @Override
    public void reload() {
        registry.reload();
    }
}
