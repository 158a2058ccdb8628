package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.BreakerSample;
import dev.retrofuse.agent.status.BreakerView;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** The breakers as a health page lists them: those in trouble first, and few enough for a page that probes read. */
final class HealthDetails {
    private static final int MOST_BREAKERS = 50;

    private HealthDetails() {}

    static Map<String, Object> of(AgentRegistry registry) {
        Map<String, Object> inTrouble = new LinkedHashMap<>();
        Map<String, Object> others = new LinkedHashMap<>();
        for (BreakerView breaker : registry.breakers()) {
            Map<String, Object> facts = factsOf(breaker);
            boolean matters = (facts.containsKey("downSince") || facts.containsKey("trouble")) && !breaker.isObserved();
            (matters ? inTrouble : others).put(breaker.name(), facts);
        }
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("inTrouble", inTrouble.size());
        inTrouble.putAll(others);
        Map<String, Object> listed = new LinkedHashMap<>();
        inTrouble.entrySet().stream().limit(MOST_BREAKERS).forEach(each -> listed.put(each.getKey(), each.getValue()));
        details.put("breakers", listed);
        details.put("notListed", inTrouble.size() - listed.size());
        return details;
    }

    private static Map<String, Object> factsOf(BreakerView breaker) {
        BreakerSample sample = new BreakerSample(breaker);
        Instant downSince = sample.downSince();
        String trouble = sample.trouble();
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("state", breaker.peek().state.name());
        if (breaker.isObserved()) {
            facts.put("observed", true);
        }
        if (sample.isIdle()) {
            facts.put("idle", true);
        } else if (downSince != null) {
            facts.put("downSince", downSince.toString());
            facts.put("firstCause", String.valueOf(sample.firstCause()));
        } else if (trouble != null) {
            facts.put("trouble", trouble);
        }
        return facts;
    }
}
