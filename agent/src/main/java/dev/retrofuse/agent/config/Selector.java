package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One method pattern of one rule. Selectors sort in the order of the file, and the first that matches wins. */
public final class Selector implements Comparable<Selector> {
    public final String rule;
    public final MethodPattern pattern;

    /** A rule that is off still matches its methods, so it can exempt them from a later, wider rule. */
    public final boolean off;

    public final @Nullable RequiresSpec requires;

    /** If there is one, each type that has it, on itself or on a method, gets a selector of its own: {@link #in}. */
    public final @Nullable String annotation;

    /**
     * Whether a rejection could have to queue for the receiver's lock. Not for a method that is never rejected, nor under
     * {@code once-per}, which is for objects that serve one request at a time.
     */
    public final boolean mindsLocks;

    /** Its methods are woven only to be left alone, so no report calls them protected. */
    public final boolean cleansUp;

    private final int order;
    private final @Nullable Selector written;

    private Selector(RuleSpec rule, MethodPattern pattern, int order) {
        this.rule = rule.name;
        this.pattern = pattern;
        this.off = rule.mode == Mode.OFF;
        this.requires = rule.requires;
        this.cleansUp = rule.cleanUp.contains(pattern);
        this.mindsLocks = rule.oncePer == null && !cleansUp;
        this.annotation = cleansUp || rule.setUp.contains(pattern) ? null : rule.annotation;
        this.order = order;
        this.written = null;
    }

    private Selector(Selector written, String className) {
        this.rule = written.rule;
        this.annotation = written.annotation;
        this.pattern = (annotation == null ? written.pattern : MethodPattern.ANY).in(className);
        this.off = written.off;
        this.requires = written.requires;
        this.cleansUp = written.cleansUp;
        this.mindsLocks = written.mindsLocks;
        this.order = written.order;
        this.written = written;
    }

    public static List<Selector> allOf(List<RuleSpec> rules) {
        List<Selector> selectors = new ArrayList<>();
        for (boolean last : new boolean[] {false, true}) {
            for (RuleSpec rule : rules) {
                for (MethodPattern pattern : rule.methods) {
                    if (goesLast(rule, pattern) == last) {
                        selectors.add(new Selector(rule, pattern, selectors.size()));
                    }
                }
            }
        }
        return selectors;
    }

    /** A preset's pattern on a standard interface, such as {@code DataSource}, goes last, so a rule on the pool's own class wins. */
    private static boolean goesLast(RuleSpec rule, MethodPattern pattern) {
        return rule.section.has(RuleKeys.PRESET) && pattern.type.text.startsWith("javax.");
    }

    /** The same selector for the class into which a compiler has put some of its type's methods, or that has its annotation. */
    public Selector in(String className) {
        return new Selector(this, className);
    }

    /** The selector as the config has it: this one, or the one that {@link #in} made it from. */
    public Selector asWritten() {
        return written == null ? this : written;
    }

    /** Whether it applies to the instances of a class, given the test for whether that is of a type. */
    public boolean covers(Predicate<NamePattern> isA) {
        return isA.test(pattern.type) && (annotation == null || isA.test(asWritten().pattern.type));
    }

    /** The same for a loaded class, given it and all its supertypes. */
    public boolean covers(Set<Class<?>> supertypes) {
        return covers(wanted -> supertypes.stream().anyMatch(type -> wanted.matches(type.getName())));
    }

    @Override
    public int compareTo(Selector other) {
        return order != other.order
                ? Integer.compare(order, other.order)
                : pattern.type.text.compareTo(other.pattern.type.text);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        if (!(object instanceof Selector)) {
            return false;
        }
        Selector other = (Selector) object;
        return order == other.order
                && off == other.off
                && cleansUp == other.cleansUp
                && mindsLocks == other.mindsLocks
                && rule.equals(other.rule)
                && pattern.text.equals(other.pattern.text)
                && pattern.type.text.equals(other.pattern.type.text)
                && Objects.equals(annotation, other.annotation)
                && Objects.equals(requires, other.requires);
    }

    @Override
    public int hashCode() {
        return order;
    }
}
