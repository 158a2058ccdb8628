package dev.retrofuse.agent.jmx;

import dev.retrofuse.agent.status.Board;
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
    public void reload() {
        board.reload();
    }
}
