package dev.retrofuse.agent.weave;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells from its supertypes' names and annotations whether a class is of some rule's type. Hundreds of an app's classes have a
 * method called {@code get} or {@code run}, and this spares them the full matching.
 */
final class SupertypeFilter {
    static final String SPRING_PROXY = "org.springframework.aop.SpringProxy";

    private final SelectorIndex index;
    private final Outlines outlines;

    SupertypeFilter(SelectorIndex index, Outlines outlines) {
        this.index = index;
        this.outlines = outlines;
    }

    /** For a class that has yet to load. One with a supertype that cannot be read may be anything. */
    boolean mayBeOfRuleType(@Nullable ClassLoader loader, Outline self) {
        Set<String> seen = new HashSet<>();
        Deque<String> unread = new ArrayDeque<>(self.supertypes);
        for (String name = unread.poll(); name != null; name = unread.poll()) {
            if (isWanted(name)) {
                return true;
            }
            if (seen.add(name) && mayExtendWantedType(name)) {
                Outline supertype = outlines.find(loader, name);
                if (supertype == null || index.isAnnotated(supertype)) {
                    return true;
                }
                unread.addAll(supertype.supertypes);
            }
        }
        return isWanted(self.name) || index.isAnnotated(self);
    }

    /** @param known the answers so far, since most classes share their supertypes with others */
    boolean isOfRuleType(Class<?> loaded, Map<Class<?>, Boolean> known) {
        Boolean answer = known.get(loaded);
        if (answer == null) {
            Class<?> parent = loaded.getSuperclass();
            answer = isWanted(loaded.getName())
                    || isAnnotated(loaded)
                    || (parent != null && isOfRuleType(parent, known));
            for (Class<?> implemented : loaded.getInterfaces()) {
                answer = answer || isOfRuleType(implemented, known);
            }
            known.put(loaded, answer);
        }
        return answer;
    }

    private boolean isAnnotated(Class<?> loaded) {
        ClassLoader loader = loaded.getClassLoader();
        return index.looksForAnnotations()
                && loader != null
                && index.isAnnotated(outlines.find(loader, loaded.getName()));
    }

    /** Spring's JDK proxy may stand for a bean of a rule's type without being one. */
    private boolean isWanted(String className) {
        return index.namesType(className) || className.equals(SPRING_PROXY);
    }

    private boolean mayExtendWantedType(String className) {
        return !className.startsWith("java.") || !index.jdkMethodNames.isEmpty();
    }
}
