package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A class and all its supertypes, in the order in which the JVM looks for a method: classes, then interfaces. */
final class TypeHierarchy {
    private static final List<String> OBJECT_METHODS =
            Arrays.asList("toString()", "hashCode()", "equals(Ljava/lang/Object;)", "clone()", "finalize()");

    final Outline self;

    /** False if some supertype's class file was not to be had. Its name is still known. */
    final boolean complete;

    private final Map<String, Outline> outlines = new LinkedHashMap<>();
    private final Set<String> names = new LinkedHashSet<>();

    TypeHierarchy(Outline self, Function<String, @Nullable Outline> find) {
        this.self = self;
        Deque<String> unread = new ArrayDeque<>();
        names.add(self.name);
        boolean whole = true;
        for (Outline next = self; next != null || !unread.isEmpty(); ) {
            if (next != null) {
                outlines.put(next.name, next);
                for (int i = 0; i < next.supertypes.size(); i++) {
                    String supertype = next.supertypes.get(i);
                    // Object's own methods are never worth a rule, and reading it would slow every match.
                    if (!supertype.equals("java.lang.Object") && names.add(supertype)) {
                        if (i == 0) {
                            unread.addFirst(supertype);
                        } else {
                            unread.addLast(supertype);
                        }
                    }
                }
            }
            String name = unread.poll();
            next = name == null ? null : find.apply(name);
            whole &= name == null || next != null;
        }
        complete = whole;
    }

    Set<String> names() {
        return names;
    }

    Collection<Outline> outlines() {
        return outlines.values();
    }

    /** The part of this hierarchy from one of its types upwards. */
    TypeHierarchy from(Outline ancestor) {
        return new TypeHierarchy(ancestor, outlines::get);
    }

    boolean isA(NamePattern type) {
        for (String name : names) {
            if (type.matches(name)) {
                return true;
            }
        }
        return false;
    }

    Set<String> signaturesOf(Selector selector) {
        String annotation = selector.annotation;
        MethodPattern pattern = selector.pattern;
        if (annotation == null) {
            return signaturesOf(pattern);
        }
        Set<String> signatures = signaturesOf(
                pattern,
                (type, method) -> method.annotations.has(annotation)
                        ? method.origin != Outline.Origin.OVERLOAD
                        : type.annotations.has(annotation) && method.matches(pattern));
        MethodPattern written = selector.asWritten().pattern;
        if (written != MethodPattern.ANY) {
            signatures.retainAll(signaturesOf(written));
        }
        return signatures;
    }

    Set<String> signaturesOf(MethodPattern pattern) {
        return signaturesOf(pattern, (type, method) -> method.matches(pattern));
    }

    /** The wanted ones among the named type's own and inherited methods, and their generic overrides. */
    private Set<String> signaturesOf(MethodPattern pattern, BiPredicate<Outline, Outline.Method> wanted) {
        Set<String> signatures = new HashSet<>();
        for (Outline named : outlines.values()) {
            if (pattern.type.matches(named.name)) {
                for (Outline declaring : from(named).outlines()) {
                    for (Outline.Method method : declaring.methods) {
                        if ((method.isInheritable() || declaring == named) && wanted.test(named, method)) {
                            signatures.add(method.signature);
                        }
                    }
                }
            }
        }
        for (int size = -1; size != signatures.size(); ) {
            size = signatures.size();
            for (Outline declaring : outlines.values()) {
                for (Map.Entry<String, String> bridge : declaring.bridges.entrySet()) {
                    if (signatures.contains(bridge.getKey())) {
                        signatures.add(bridge.getValue());
                    }
                }
            }
        }
        if (!pattern.name.isExact()) {
            signatures.removeAll(OBJECT_METHODS);
        }
        return signatures;
    }
}
