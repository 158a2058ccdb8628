package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.reflect.LinkException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the parts of a cache's key into values that say what the parts are now, and that nothing can change. */
final class KeySnapshot {
    /** A longer string or byte array is kept as its digest. */
    private static final int MAX_LENGTH = 512;

    /**
     * The first item of a list that stands for another value. The app cannot make a Tag, so none of its lists equals
     * such a list.
     */
    private enum Tag {
        TEXT_DIGEST,
        BYTES_DIGEST,
        BYTES,
        URL,
        OPTIONAL,
        MAP,
        SET,
        SEQUENCE,
        SORTED,
        WITH_STATE,
        OWNER
    }

    /** Each object that may change, and what was made of it. Most keys have none, so both are made when needed. */
    private @Nullable IdentityHashMap<Object, Object> taken;

    private @Nullable Set<Object> entered;
    private int budget = KeyCopier.MAX_WITHOUT_EQUALS;

    /** @throws LinkException if the part cannot be captured reliably */
    @Nullable
    Object of(@Nullable Object part) {
        return snapshot(part, 0, value -> taken().computeIfAbsent(value, this::ofObject));
    }

    /** Whether the objects are still what they were. The arrays and collections around them are not looked at again. */
    boolean objectsAreUnchanged() {
        if (taken == null) {
            return true;
        }
        KeySnapshot now = new KeySnapshot();
        return taken.entrySet().stream().allMatch(then -> then.getValue().equals(now.ofObject(then.getKey())));
    }

    /** For a breaker's key: copies arrays and collections into ones that print their contents. */
    static @Nullable Object byContent(@Nullable Object value, int depth, UnaryOperator<Object> other) {
        if (value == null || value instanceof String) {
            return value;
        }
        checkDepth(depth);
        if (value instanceof Map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                    .forEach((key, item) ->
                            copy.put(byContent(key, depth + 1, other), byContent(item, depth + 1, other)));
            return copy;
        }
        if (!KeyContainers.isContainer(value)) {
            return other.apply(value);
        }
        List<@Nullable Object> items = KeyContainers.items(value);
        items.replaceAll(item -> byContent(item, depth + 1, other));
        return value instanceof Set ? new LinkedHashSet<>(items) : items;
    }

    /** A key that compares the object by identity and ignores its contents. */
    static Object identityOf(Object value) {
        return new Identity(value);
    }

    private IdentityHashMap<Object, Object> taken() {
        if (taken == null) {
            taken = new IdentityHashMap<>(4);
        }
        return taken;
    }

    private Set<Object> entered() {
        if (entered == null) {
            entered = Collections.newSetFromMap(new IdentityHashMap<>(4));
        }
        return entered;
    }

    /** @param mutable what to make of an object that may change and is no array or collection */
    private @Nullable Object snapshot(@Nullable Object value, int depth, UnaryOperator<Object> mutable) {
        checkDepth(depth);
        if (value == null) {
            return null;
        } else if (value instanceof String) {
            return ofText((String) value);
        } else if (value instanceof byte[]) {
            byte[] bytes = (byte[]) value;
            return bytes.length > MAX_LENGTH
                    ? Arrays.asList(Tag.BYTES_DIGEST, digest(bytes))
                    : Arrays.asList(Tag.BYTES, ByteBuffer.wrap(bytes.clone()));
        } else if (value instanceof URL) {
            // URL.equals resolves the host, and treats two sites on one IP address as equal.
            return Arrays.asList(Tag.URL, ofText(((URL) value).toExternalForm()));
        } else if (value instanceof Optional) {
            return Arrays.asList(Tag.OPTIONAL, snapshot(((Optional<?>) value).orElse(null), depth + 1, mutable));
        } else if (!KeyContainers.isContainer(value)) {
            return KeyCopier.isImmutable(value) ? value : mutable.apply(value);
        }
        return KeyContainers.isPlain(value.getClass())
                ? ofContents(value, depth, mutable)
                : ofCustomContainer(value, depth, mutable);
    }

    private Object ofContents(Object container, int depth, UnaryOperator<Object> mutable) {
        List<@Nullable Object> items = KeyContainers.items(container);
        if (container instanceof IdentityHashMap) {
            ((Map<?, ?>) container).keySet().forEach(key -> items.add(key == null ? null : new Identity(key)));
        } else if (container instanceof Properties) {
            // Its defaults are not among its entries.
            Properties properties = (Properties) container;
            properties.stringPropertyNames().stream()
                    .filter(name -> !properties.containsKey(name))
                    .forEach(name -> items.add(Arrays.asList(name, properties.getProperty(name))));
        }
        items.replaceAll(item -> item instanceof Identity ? item : snapshot(item, depth + 1, mutable));
        Tag tag = container instanceof Map ? Tag.MAP : container instanceof Set ? Tag.SET : Tag.SEQUENCE;
        Comparator<?> comparator = KeyContainers.comparator(container);
        if (comparator != null && !comparator.equals(Comparator.naturalOrder())) {
            return Arrays.asList(Tag.SORTED, tag, comparator.getClass(), items);
        } else if (tag == Tag.SEQUENCE) {
            return container instanceof List ? items : Arrays.asList(tag, container.getClass(), items);
        }
        // Counted, since two items of a set may have the same contents, as arrays can.
        Map<@Nullable Object, Integer> counts = new HashMap<>();
        items.forEach(item -> counts.merge(item, 1, Integer::sum));
        return Arrays.asList(tag, counts);
    }

    /** Its class and contents, and either a copy for its own {@code equals} to judge, or else its own fields. */
    private Object ofCustomContainer(Object container, int depth, UnaryOperator<Object> mutable) {
        if (entered().contains(container)) {
            return Arrays.asList(Tag.OWNER, container.getClass());
        }
        Object contents = ofContents(container, depth, mutable);
        if (KeyContainers.hasOwnEquality(container)) {
            return Arrays.asList(Tag.WITH_STATE, container.getClass(), contents, ofObject(container));
        }
        entered().add(container);
        List<@Nullable Object> fields = KeyCopier.fieldValues(container, KeyContainers::isOwnState);
        fields.replaceAll(content -> snapshot(content, depth + 1, mutable));
        entered().remove(container);
        return Arrays.asList(Tag.WITH_STATE, container.getClass(), contents, fields);
    }

    private static Object ofText(String text) {
        if (text.length() <= MAX_LENGTH) {
            return text;
        }
        // Not through a charset, which would turn every unpaired surrogate into the same byte.
        ByteBuffer chars = ByteBuffer.allocate(text.length() * Character.BYTES);
        chars.asCharBuffer().put(text);
        return Arrays.asList(Tag.TEXT_DIGEST, digest(chars.array()));
    }

    private static ByteBuffer digest(byte[] bytes) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new LinkException("this JVM has no SHA-256");
        }
    }

    private static void checkDepth(int depth) {
        if (depth > KeyCopier.MAX_DEPTH) {
            throw new LinkException("it is nested too deeply, or holds itself");
        }
    }

    private Object ofObject(Object value) {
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
        if (entered().contains(value)) {
            return new Identity(value);
        }
        if (--budget < 0 || entered().size() > KeyCopier.MAX_DEPTH) {
            throw new LinkException("too much hangs from an object without equals to tell whether it changes");
        }
        List<@Nullable Object> state = new ArrayList<>();
        state.add(new Identity(value));
        entered().add(value);
        if (value instanceof StringBuilder || value instanceof StringBuffer) {
            state.add(ofText(value.toString()));
        } else if (value.getClass().isArray()) {
            state.add(snapshot(value, 0, this::ofObject));
        } else {
            for (Object content : KeyCopier.fieldValues(value, field -> true)) {
                // To read a collection that is not the JDK's may be to load it from a database.
                boolean foreign =
                        content != null && !content.getClass().isArray() && !ClassFiles.isJdk(content.getClass());
                state.add(
                        content != null && foreign && (content instanceof Collection || content instanceof Map)
                                ? withState(content)
                                : snapshot(content, 0, this::ofObject));
            }
        }
        entered().remove(value);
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
