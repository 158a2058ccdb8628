package dev.retrofuse.agent.link;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.lang.reflect.Array;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the parts of a cache's key into values that say what the parts are now, and that nothing can change. */
final class KeySnapshot {
    /** Each object that may change, and what was made of it. */
    private final IdentityHashMap<Object, Object> taken = new IdentityHashMap<>(4);

    private final Set<Object> entered = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private int budget = KeyCopier.MAX_WITHOUT_EQUALS;

    /** @throws Unfit if it cannot be sure to */
    @Nullable
    Object of(@Nullable Object part) {
        return byContent(part, 0, value -> {
            if (KeyCopier.isImmutable(value)) {
                return value;
            }
            return value instanceof byte[] ? ofObject(value) : taken.computeIfAbsent(value, this::ofObject);
        });
    }

    /** Whether the objects are still what they were. The arrays and collections around them are not looked at again. */
    boolean objectsAreUnchanged() {
        KeySnapshot now = new KeySnapshot();
        return taken.entrySet().stream().allMatch(then -> then.getValue().equals(now.ofObject(then.getKey())));
    }

    /** Copies arrays and collections into ones that compare by content, with what the function makes of the rest. */
    static @Nullable Object byContent(@Nullable Object value, int depth, UnaryOperator<Object> other) {
        if (value == null || value instanceof String) {
            return value;
        }
        if (depth > KeyCopier.MAX_DEPTH) {
            throw new Unfit("it is nested too deeply, or holds itself");
        }
        if (value instanceof Map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                    .forEach((key, item) ->
                            copy.put(byContent(key, depth + 1, other), byContent(item, depth + 1, other)));
            return copy;
        }
        if (value instanceof URL) {
            // Its own equals looks the host up, and takes two sites on one address for the same.
            return ((URL) value).toExternalForm();
        }
        Object array = value instanceof Collection ? ((Collection<?>) value).toArray() : value;
        if (value instanceof byte[] || !array.getClass().isArray()) {
            return other.apply(value);
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(array); i++) {
            items.add(byContent(Array.get(array, i), depth + 1, other));
        }
        return value instanceof Set ? new LinkedHashSet<>(items) : items;
    }

    /** Stands for the object itself, whatever it holds. */
    static Object identityOf(Object value) {
        return new Identity(value);
    }

    private Object ofObject(Object value) {
        if (KeyCopier.isImmutable(value)) {
            return value;
        }
        if (value instanceof byte[]) {
            return ByteBuffer.wrap(((byte[]) value).clone());
        }
        if (KeyCopier.comparesByIdentity(value)) {
            return withState(value);
        }
        KeyCopier copier = new KeyCopier(KeyCopier.MAX_OBJECTS);
        Object copy = copier.copy(value);
        Set<Object> states = new HashSet<>();
        copier.shared.forEach(shared -> states.add(withState(shared)));
        return states.isEmpty() ? copy : Arrays.asList(copy, states);
    }

    /** An object without {@code equals} is the same key for as long as it is the same object and holds the same. */
    private Object withState(Object value) {
        if (entered.contains(value)) {
            return new Identity(value);
        }
        if (--budget < 0 || entered.size() > KeyCopier.MAX_DEPTH) {
            throw new Unfit("too much hangs from an object without equals to tell whether it changes");
        }
        List<@Nullable Object> state = new ArrayList<>();
        state.add(new Identity(value));
        entered.add(value);
        if (value instanceof StringBuilder || value instanceof StringBuffer) {
            state.add(value.toString());
        } else if (value.getClass().isArray()) {
            state.add(byContent(value, 0, this::ofObject));
        } else {
            for (Object content : KeyCopier.fieldValues(value)) {
                // To read a collection that is not the JDK's may be to load it from a database.
                boolean foreign =
                        content != null && !content.getClass().isArray() && !ClassFiles.isJdk(content.getClass());
                state.add(
                        content != null && foreign && (content instanceof Collection || content instanceof Map)
                                ? withState(content)
                                : byContent(content, 0, this::ofObject));
            }
        }
        entered.remove(value);
        return state;
    }

    private static final class Identity {
        private final Object object;

        Identity(Object object) {
            this.object = object;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity && ((Identity) other).object == object;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(object);
        }
    }
}
