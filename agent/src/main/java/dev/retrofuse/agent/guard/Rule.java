package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.status.RuleStatus;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;

/** What a rule remembers across its methods and across reloads. Its identity is what "the same rule" means. */
public final class Rule {
    public final RuleStatus status;
    /** By name and descriptor. */
    final Set<String> methodsThatDeny = new CopyOnWriteArraySet<>();

    final RetryBudget retryBudget = new RetryBudget();
    final AtomicInteger bodiesOnWorkers = new AtomicInteger();

    public Rule(RuleStatus status) {
        this.status = status;
    }

    String name() {
        return status.name();
    }
}
