package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an array, collection or map in a key holds, and whether there is more to it than that. */
final class KeyContainers {
    /**
     * Collection libraries whose fields are ignored: they hold only storage and lazy views, which differ between equal
     * collections.
     */
    private static final Pattern LIBRARIES = Pattern.compile(
            "(.+\\.)?com\\.google\\.(common\\.\\w+|protobuf)\\..+"
                    + "|(kotlin|kotlinx\\.collections|scala|clojure\\.lang|groovy\\.lang|io\\.vavr|it\\.unimi\\.dsi"
                    + "|org\\.(eclipse\\.collections|apache\\.commons\\.collections4?|hibernate\\.collection|pcollections))\\..+");

    private static final ClassValue<Boolean> PLAIN = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type.isArray()
                    || ClassFiles.isJdk(type)
                    || LIBRARIES.matcher(type.getName()).matches();
        }
    };

    private KeyContainers() {}

    static boolean isContainer(Object value) {
        return value instanceof Collection
                || value instanceof Map
                || (value.getClass().isArray() && !(value instanceof byte[]));
    }

    /** Whether two objects of this class are known to be the same key if their contents are. */
    static boolean isPlain(Class<?> type) {
        return PLAIN.get(type);
    }

    /** In its own order. A map's items are pairs of a key and its value. */
    static List<@Nullable Object> items(Object container) {
        List<@Nullable Object> items = new ArrayList<>();
        if (container instanceof Map) {
            ((Map<?, ?>) container).forEach((key, value) -> items.add(Arrays.asList(key, value)));
        } else {
            Object array = container instanceof Collection ? ((Collection<?>) container).toArray() : container;
            for (int i = 0; i < Array.getLength(array); i++) {
                items.add(Array.get(array, i));
            }
        }
        return items;
    }

    static @Nullable Comparator<?> comparator(Object container) {
        if (container instanceof SortedMap) {
            return ((SortedMap<?, ?>) container).comparator();
        }
        return container instanceof SortedSet ? ((SortedSet<?>) container).comparator() : null;
    }

    /** Whether its {@code equals} asks for more than the same contents. */
    static boolean hasOwnEquality(Object container) {
        if (KeyCopier.comparesByIdentity(container)) {
            return false;
        }
        try {
            return !container.equals(
                    container instanceof Map
                            ? new HashMap<>((Map<?, ?>) container)
                            : container instanceof Set ? new HashSet<>(items(container)) : items(container));
        } catch (ClassCastException expectsItsOwnClass) {
            return true;
        }
    }

    /** Whether the field may say something that the contents do not. */
    static boolean isOwnState(Field field) {
        Class<?> owner = field.getDeclaringClass();
        boolean cachedView =
                Modifier.isTransient(field.getModifiers()) && Collection.class.isAssignableFrom(field.getType());
        // As in new HashMap<>() {{ put(a, b); }}, which has no code to read what it has captured.
        boolean neverRead = field.isSynthetic() && owner.getDeclaredMethods().length == 0;
        return !isPlain(owner) && !cachedView && !neverRead;
    }
}
