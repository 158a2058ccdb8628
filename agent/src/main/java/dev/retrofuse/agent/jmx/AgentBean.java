package dev.retrofuse.agent.jmx;

import dev.retrofuse.agent.status.Board;
import dev.retrofuse.agent.status.FleetView;
import org.jspecify.annotations.Nullable;

/** The agent's own MBean. */
final class AgentBean implements AgentMXBean {
    private final Board board;

    AgentBean(Board board) {
        this.board = board;
    }

    @Override
    public String getVersion() {
        return board.version();
    }

    @Override
    public String getConfigPath() {
        return board.configPath().toString();
    }

    @Override
    public @Nullable String getLastReloadError() {
        return board.lastReloadError();
    }

    @Override
    public @Nullable Boolean getFleetConnected() {
        FleetView fleet = board.fleet();
        return fleet == null ? null : fleet.isConnected();
    }

    @Override
    public void reload() {
        board.reload();
    }
}
