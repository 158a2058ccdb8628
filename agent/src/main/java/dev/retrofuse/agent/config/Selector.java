package dev.retrofuse.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One method pattern of one rule. Selectors sort in the order of the file, and the first that matches wins. */
public final class Selector implements Comparable<Selector> {
    public final String rule;
    public final MethodPattern pattern;

    /** A rule that is off still has its methods, so it can exempt them from a later, wider rule. */
    public final boolean off;

    public final @Nullable RequiresSpec requires;

    private final int order;

    private Selector(RuleSpec rule, MethodPattern pattern, int order) {
        this.rule = rule.name;
        this.pattern = pattern;
        this.off = rule.mode == Mode.OFF;
        this.requires = rule.requires;
        this.order = order;
    }

    public static List<Selector> allOf(List<RuleSpec> rules) {
        List<Selector> selectors = new ArrayList<>();
        for (RuleSpec rule : rules) {
            for (MethodPattern pattern : rule.methods) {
                selectors.add(new Selector(rule, pattern, selectors.size()));
            }
        }
        return selectors;
    }

    @Override
    public int compareTo(Selector other) {
        return Integer.compare(order, other.order);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        if (!(object instanceof Selector)) {
            return false;
        }
        Selector other = (Selector) object;
        return order == other.order
                && off == other.off
                && rule.equals(other.rule)
                && pattern.text.equals(other.pattern.text)
                && Objects.equals(requires, other.requires);
    }

    @Override
    public int hashCode() {
        return order;
    }
}
