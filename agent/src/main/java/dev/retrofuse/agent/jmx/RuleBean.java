package dev.retrofuse.agent.jmx;

import dev.retrofuse.agent.status.RuleStatus;
import java.util.List;
import java.util.stream.Collectors;

/** One rule's MBean. */
final class RuleBean implements RuleMXBean {
    private final RuleStatus rule;

    RuleBean(RuleStatus rule) {
        this.rule = rule;
    }

    @Override
    public String getStatus() {
        return rule.status().name();
    }

    @Override
    public String getMode() {
        return rule.mode();
    }

    @Override
    public boolean isInjecting() {
        return rule.isInjecting();
    }

    @Override
    public List<String> getMethods() {
        return rule.methods();
    }

    @Override
    public List<String> getProblems() {
        return rule.problems();
    }

    @Override
    public long getRetries() {
        return rule.retries();
    }

    @Override
    public long getHedges() {
        return rule.hedges();
    }

    @Override
    public long getTimeouts() {
        return rule.timeouts();
    }

    @Override
    public long getFallbackCalls() {
        return rule.fallbacks().stream()
                .mapToLong(entry -> entry.answered.sum())
                .sum();
    }

    @Override
    public List<String> getFallbacks() {
        return rule.fallbacks().stream()
                .map(entry -> entry.label + " (" + entry.answered + " answered, " + entry.failed + " failed, "
                        + entry.skipped + " skipped)")
                .collect(Collectors.toList());
    }
}
