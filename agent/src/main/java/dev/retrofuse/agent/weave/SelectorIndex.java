package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** One config's selectors, by the types and the method names that they match. */
final class SelectorIndex {
    final MethodNames methodNames = new MethodNames();

    /** The names in those selectors alone that could match a class of the JDK. */
    final MethodNames jdkMethodNames = new MethodNames();

    private final Map<String, List<Selector>> byExactType = new HashMap<>();
    private final List<Selector> wildcardTypes = new ArrayList<>();

    private final List<Selector> byAnnotation = new ArrayList<>();

    /** A selector for each annotated type that has been met so far. */
    final Set<Selector> ofAnnotatedTypes = new ConcurrentSkipListSet<>();

    SelectorIndex(List<Selector> selectors) {
        for (Selector selector : selectors) {
            if (selector.annotation != null) {
                methodNames.add(selector);
                byAnnotation.add(selector);
                continue;
            }
            NamePattern type = selector.pattern.type;
            // Such a type is found by its own name. A wildcard for one old library must not slow every app's start.
            if (!LibraryCheck.isForSomeVersions(selector)) {
                methodNames.add(selector);
            }
            if (mayNameJdkClass(type.text)) {
                jdkMethodNames.add(selector);
            }
            if (type.isExact()) {
                byExactType.putIfAbsent(NamePattern.dotted(type.text), new ArrayList<>());
                requireNonNull(byExactType.get(NamePattern.dotted(type.text))).add(selector);
            } else {
                wildcardTypes.add(selector);
            }
        }
    }

    static boolean mayNameJdkClass(String pattern) {
        int wildcard = pattern.indexOf('*');
        return ClassFiles.isJdkName(pattern) || (wildcard >= 0 && "javax".startsWith(pattern.substring(0, wildcard)));
    }

    /** Those that name the class, one of its supertypes, or the type whose companion it is, or an annotation on one. */
    SortedSet<Selector> selectorsFor(TypeHierarchy hierarchy) {
        SortedSet<Selector> found = new TreeSet<>();
        for (String name : hierarchy.names()) {
            found.addAll(naming(name));
        }
        String owner = hierarchy.self.companionOf;
        for (Selector selector : owner == null ? Collections.<Selector>emptyList() : naming(owner)) {
            if (!found.contains(selector)) {
                found.add(selector.in(hierarchy.self.name));
            }
        }
        for (Selector selector : byAnnotation) {
            for (Outline type : hierarchy.outlines()) {
                if (type.carries(requireNonNull(selector.annotation)) && hierarchy.isA(selector.pattern.type)) {
                    found.add(selector.in(type.name));
                    ofAnnotatedTypes.add(selector.in(type.name));
                }
            }
        }
        return found;
    }

    boolean looksForAnnotations() {
        return !byAnnotation.isEmpty();
    }

    boolean isAnnotated(@Nullable Outline type) {
        for (Selector selector : byAnnotation) {
            if (type != null && type.carries(requireNonNull(selector.annotation))) {
                return true;
            }
        }
        return false;
    }

    private List<Selector> naming(String className) {
        List<Selector> found =
                new ArrayList<>(byExactType.getOrDefault(NamePattern.dotted(className), Collections.emptyList()));
        for (Selector selector : wildcardTypes) {
            if (selector.pattern.type.matches(className)) {
                found.add(selector);
            }
        }
        return found;
    }

    /** By its name alone: {@code Client$Companion} or {@code Client$}, where a rule names {@code Client}. */
    boolean mayBeCompanion(String className) {
        int nesting = className.lastIndexOf('$');
        return nesting > 0
                && !Character.isDigit(className.charAt(Math.min(nesting + 1, className.length() - 1)))
                && !ClassFiles.isJdkName(className)
                && namesType(className.substring(0, nesting));
    }

    boolean namesExactly(String className) {
        return byExactType.containsKey(NamePattern.dotted(className));
    }

    boolean namesType(String className) {
        if (namesExactly(className)) {
            return true;
        }
        for (Selector selector : wildcardTypes) {
            if (selector.pattern.type.matches(className)) {
                return true;
            }
        }
        return false;
    }
}
