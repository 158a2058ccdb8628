package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What rules want of their types' ancestors. A method that a rule's type only inherits is woven where it is declared,
 * and the linker then limits the rule to that type's instances.
 */
final class InheritedClaims {
    /** By declaring class, and then by signature. */
    private final Map<String, Map<String, Set<Selector>>> claims = new ConcurrentHashMap<>();

    private final AtomicInteger count = new AtomicInteger();

    /** Claims those of the wanted signatures whose code the heir gets from outside the selector's type. */
    void note(TypeHierarchy heir, Selector selector, Set<String> wanted) {
        Set<String> unresolved = new HashSet<>(wanted);
        // A wildcard on an app's class is not meant for all that it inherits from Thread or ArrayList.
        boolean sparesJdk = !selector.pattern.name.isExact() && !namesJdkClass(selector.pattern.type, heir);
        for (Outline ancestor : heir.outlines()) {
            boolean spared = sparesJdk && isInJdk(ancestor.name);
            for (Outline.Method method : ancestor.methods) {
                if (!method.isInheritable() || !unresolved.contains(method.signature)) {
                    continue;
                }
                if (!ancestor.isInterface) {
                    unresolved.remove(method.signature);
                }
                if (!Modifier.isAbstract(method.access)
                        && !spared
                        && !method.isSkippedBy(selector.pattern)
                        && !selector.covers(heir.from(ancestor)::isA)) {
                    add(ancestor.name, method.signature, selector);
                }
            }
        }
    }

    boolean concern(String className) {
        return claims.containsKey(className);
    }

    Set<Selector> on(String className, String signature) {
        return claims.getOrDefault(className, Collections.emptyMap()).getOrDefault(signature, Collections.emptySet());
    }

    /** Grows whenever more is wanted of some ancestor, which may already have loaded. */
    int count() {
        return count.get();
    }

    int count(String className) {
        int total = 0;
        for (Set<Selector> onMethod :
                claims.getOrDefault(className, Collections.emptyMap()).values()) {
            total += onMethod.size();
        }
        return total;
    }

    private static boolean namesJdkClass(NamePattern type, TypeHierarchy heir) {
        if (ClassFiles.isJdkName(type.text)) {
            for (String name : heir.names()) {
                if (type.matches(name) && isInJdk(name)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The name alone does not tell: Jersey is in {@code com.sun}, and servlets are in {@code javax}. */
    private static boolean isInJdk(String className) {
        if (className.startsWith("java.")) {
            return true;
        }
        if (!ClassFiles.isJdkName(className)) {
            return false;
        }
        ClassLoader platform = ClassLoader.getSystemClassLoader();
        while (platform.getParent() != null) {
            platform = platform.getParent();
        }
        return platform.getResource(className.replace('.', '/') + ".class") != null;
    }

    private void add(String className, String signature, Selector selector) {
        claims.putIfAbsent(className, new ConcurrentHashMap<>());
        Map<String, Set<Selector>> bySignature = requireNonNull(claims.get(className));
        bySignature.putIfAbsent(signature, ConcurrentHashMap.newKeySet());
        if (requireNonNull(bySignature.get(signature)).add(selector)) {
            count.incrementAndGet();
        }
    }
}
