package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.jvm.Log;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Reads which futures wait for which. The JDK has no API for that, but its fields have been the same since Java 8. */
final class FutureGraph {
    private static final int MAX_VISITS = 1000;

    /** From a future to its first dependent action, from an action to the next, and to the future that it completes. */
    private static final List<String> LINKS = Arrays.asList("stack", "next", "dep", "base");

    private static final ClassValue<List<Fields.Reader>> READERS = new ClassValue<List<Fields.Reader>>() {
        @Override
        protected List<Fields.Reader> computeValue(Class<?> type) {
            return ClassFiles.supertypes(type).stream()
                    .filter(owner -> owner.getName().startsWith(CompletableFuture.class.getName()))
                    .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                    .filter(field -> LINKS.contains(field.getName()))
                    .map(Fields.Reader::new)
                    .collect(Collectors.toList());
        }
    };

    private FutureGraph() {}

    /** False too if this JDK's futures cannot be read. */
    static boolean dependsOn(Object dependent, CompletableFuture<?> future) {
        try {
            return search(dependent, future);
        } catch (RuntimeException unreadable) {
            Log.debug("the dependents of a future cannot be read: " + unreadable);
            return false;
        }
    }

    private static boolean search(Object dependent, CompletableFuture<?> future) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> unvisited = new ArrayDeque<>(Collections.singleton(future));
        while (!unvisited.isEmpty() && seen.size() < MAX_VISITS) {
            Object node = unvisited.remove();
            if (node == dependent) {
                return true;
            }
            for (Fields.Reader link : READERS.get(node.getClass())) {
                Object linked = link.read(node);
                if (linked != null && seen.add(linked)) {
                    unvisited.add(linked);
                }
            }
        }
        return false;
    }
}
