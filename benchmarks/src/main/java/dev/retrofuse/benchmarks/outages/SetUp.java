package dev.retrofuse.benchmarks.outages;

import dev.retrofuse.agent.guard.pool.ThreadPool;
import java.util.List;

/** The set-ups that are compared. Each keeps its one configuration for every shape and scale. */
enum SetUp {
    NONE("No agent"),
    DEFAULT("Our default"),
    RESILIENCE4J("Resilience4j"),
    RESILIENCE4J_TUNED("Resilience4j, tuned"),
    VEGAS("Vegas"),
    GRADIENT2("Gradient2"),
    AUTO("auto"),
    /** As in an app whose threads belong to no executor that the agent knows. */
    AUTO_BLIND("auto, pool unknown");

    static final List<SetUp> PEERS = List.of(RESILIENCE4J, RESILIENCE4J_TUNED, VEGAS, GRADIENT2);

    final String title;

    SetUp(String title) {
        this.title = title;
    }

    Protection protect(VirtualTime time, ThreadPool pool) {
        return switch (this) {
            case NONE -> (admitted, refused) -> admitted.accept(kind -> {});
            case DEFAULT -> new RetrofuseProtection(time, pool, false);
            case RESILIENCE4J -> Peers.resilience4j(time);
            case RESILIENCE4J_TUNED -> Peers.tunedResilience4j(time);
            case VEGAS -> Peers.vegas(time);
            case GRADIENT2 -> Peers.gradient2(time);
            case AUTO -> new RetrofuseProtection(time, pool, true);
            case AUTO_BLIND -> new RetrofuseProtection(time, ThreadPool.UNKNOWN, true);
        };
    }
}
