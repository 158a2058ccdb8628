package dev.retrofuse.agent;

import dev.retrofuse.agent.config.FleetSpec;
import dev.retrofuse.agent.fleet.Fleet;
import dev.retrofuse.agent.fleet.RedisAddress;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import org.jspecify.annotations.Nullable;

/** Joins, changes and leaves the fleet as the config asks. No fleet class loads until a config has one. */
final class FleetLifecycle {
    private final AgentRegistry registry;
    private @Nullable FleetSpec joined;
    private @Nullable Fleet fleet;

    FleetLifecycle(AgentRegistry registry) {
        this.registry = registry;
    }

    void apply(@Nullable FleetSpec wanted) {
        if (wanted != null && joined != null && wanted.isSameAs(joined)) {
            return;
        }
        if (fleet != null && (wanted == null || !wanted.group.equals(fleet.group()))) {
            fleet.leave();
            fleet = null;
        }
        joined = null;
        try {
            if (wanted != null) {
                FleetSpec.Server server = wanted.server;
                RedisAddress address = new RedisAddress(server.host, server.port, server.database, server.tls)
                        .withLogin(server.user, server.password);
                if (fleet == null) {
                    fleet = Fleet.join(address, wanted.group, wanted.quorum, Fleet.THIS_JVM, registry);
                } else {
                    fleet.rejoin(address, wanted.quorum);
                }
                joined = wanted;
            }
        } catch (RuntimeException | LinkageError fault) {
            Log.fault("joining the fleet", fault);
        }
    }
}
