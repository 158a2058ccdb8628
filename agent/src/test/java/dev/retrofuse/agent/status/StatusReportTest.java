package dev.retrofuse.agent.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.internal.DaemonThreads;
import dev.retrofuse.internal.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusReportTest {
    private final ObjectMapper json = new ObjectMapper();
    private final AgentRegistry registry =
            new AgentRegistry("1.2.3", Path.of("retrofuse.yaml"), () -> {}, DaemonThreads::new);

    @Test
    void aBreakerShowsItsStateAndWhyItGotThere() throws IOException {
        BreakerConfig tuning = new BreakerConfig(new Settings(new Settings.Draft()), Map.of("threshold", "5"));
        Breaker breaker = new Breaker("say \"cheese\"", tuning, Scheduler.ofThisJvm(DaemonThreads::new), registry);
        registry.add(breaker);
        breaker.forceOpen();
        assertThat(breaker.admit()).isNull();

        JsonNode shown = json.readTree(StatusReport.json(registry)).at("/breakers/0");

        assertThat(shown.get("name").asText()).isEqualTo("say \"cheese\"");
        assertThat(shown.get("state").asText()).isEqualTo("OPEN");
        assertThat(shown.get("forced").asBoolean()).isTrue();
        assertThat(shown.get("rejectedCalls").asInt()).isOne();
        assertThat(shown.at("/settings/threshold").asText()).isEqualTo("5");
        assertThat(shown.at("/transitions/0/trigger").asText()).isEqualTo("forced");
        assertThat(shown.get("observations").isNull()).isTrue();
    }

    @Test
    void aRuleShowsItsProblemsAndItsFallbacks() throws IOException {
        RuleStatus rule = new RuleStatus("prices");
        rule.configure("enforce", "pricing", true, List.of("1: value"));
        rule.fallbacks().get(0).answered.add(3);
        rule.failure("it is native");
        registry.setRules(List.of(rule));

        assertThat(json.readTree(StatusReport.json(registry)).at("/rules/0")).isEqualTo(json.readTree("""
                {"name": "prices", "mode": "enforce", "status": "FAILED", "breaker": "pricing", "injecting": true,
                 "retries": 0, "hedges": 0, "timeouts": 0, "methods": [], "problems": ["it is native"],
                 "fallbacks": [{"name": "1: value", "breaker": null, "answered": 3, "failed": 0, "skipped": 0}]}
                """));
    }
}
