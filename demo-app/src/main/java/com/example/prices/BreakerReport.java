package com.example.prices;

import static java.util.stream.Collectors.joining;

import dev.retrofuse.BreakerRegistry;

/** The state endpoint: the service's one use of the API jar. It works with the agent and without. */
final class BreakerReport {
    private BreakerReport() {}

    static String text() {
        BreakerRegistry registry = BreakerRegistry.global();
        if (!registry.isAgentRunning()) {
            return "no agent";
        }
        return registry.all().stream()
                .map(breaker -> breaker.name() + " " + breaker.snapshot())
                .collect(joining("\n"));
    }
}
