package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.link.reflect.LinkException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies an object in a cache's key, so that the app can go on to change its own. The copy is of the same class, so the
 * app's {@code equals} still says which keys are the same. A field that {@code equals} ignores is set to null in the
 * copy, so the objects behind it are neither copied nor kept.
 */
final class KeyCopier {
    static final int MAX_DEPTH = 100;
    static final int MAX_OBJECTS = 50_000;

    /**
     * The limit for an object without {@code equals}. It is lower, since such an object is often a service or a
     * session, from which much of the app can be reached.
     */
    static final int MAX_WITHOUT_EQUALS = 1_000;

    /** The objects that a copy could not stand in for, since {@code equals} goes by their identity. */
    final List<Object> shared = new ArrayList<>(0);

    private final IdentityHashMap<Object, Object> inProgress = new IdentityHashMap<>(4);
    private int budget;

    KeyCopier(int maxObjects) {
        budget = maxObjects;
    }

    static boolean isImmutable(Object value) {
        return value instanceof String || ClassShape.of(value.getClass()).immutable;
    }

    static boolean comparesByIdentity(Object value) {
        return !ClassShape.of(value.getClass()).hasEquals
                // A collection's hash may be costly, or endless if it holds itself.
                || (!isContainer(value) && value.hashCode() == System.identityHashCode(value));
    }

    /** What the chosen fields hold now; nothing for a thread, a class loader and their like. */
    static List<@Nullable Object> fieldValues(Object value, Predicate<Field> chosen) {
        return ClassShape.of(value.getClass()).readers().stream()
                .filter(reader -> chosen.test(reader.field))
                .<@Nullable Object>map(reader -> reader.read(value))
                .collect(Collectors.toList());
    }

    /** @throws LinkException if no copy is equal to it */
    Object copy(Object value) {
        Object copy = copyGraph(value, false);
        if (!same(value, copy)) {
            throw new LinkException("a copy of its " + value.getClass().getName() + " is not equal to it");
        }
        return copy;
    }

    /** Copies field by field, and calls {@code equals} after each to see whether the field matters. */
    private Object copyBean(Object bean) {
        Object started = inProgress.get(bean);
        if (started != null) {
            return started;
        }
        if (inProgress.size() >= MAX_DEPTH) {
            throw new LinkException("it is nested too deeply");
        }
        Object copy = shallowCopy(bean);
        ClassShape shape = ClassShape.of(bean.getClass());
        inProgress.put(bean, copy);
        try {
            for (int i = 0; i < shape.writers.size(); i++) {
                Fields.Reader field = shape.readers().get(i);
                Object content = field.field.getType().isPrimitive() ? null : field.read(copy);
                if (content != null && !isImmutable(content)) {
                    copyField(bean, copy, shape.writers.get(i), content);
                }
            }
        } finally {
            inProgress.remove(bean);
        }
        return copy;
    }

    private void copyField(Object bean, Object copy, Fields.Writer field, Object content) {
        field.write(copy, null);
        if (same(bean, copy)) {
            return;
        }
        // Restore the field first: the content may refer back to this bean, and then compares all of it.
        field.write(copy, content);
        int sharedBefore = shared.size();
        Object sharing = copyGraph(content, false);
        field.write(copy, sharing);
        boolean sharingWorks = same(bean, copy);
        if (sharingWorks && shared.size() == sharedBefore) {
            return;
        }
        // The bean may compare by content what has no equals of its own, such as a StringBuilder.
        try {
            field.write(copy, new KeyCopier(MAX_WITHOUT_EQUALS).copyGraph(content, true));
            if (same(bean, copy)) {
                shared.subList(sharedBefore, shared.size()).clear();
                return;
            }
        } catch (LinkException notEverything) {
            // It cannot be copied, so it is shared below.
        }
        field.write(copy, sharingWorks ? sharing : content);
        if (!sharingWorks) {
            shared.subList(sharedBefore, shared.size()).clear();
            shared.add(content);
        }
    }

    /**
     * Without recursion, since a linked collection is as deep as it is long.
     *
     * @param everything whether to copy even what compares by identity, and what {@code equals} ignores
     */
    private Object copyGraph(Object root, boolean everything) {
        IdentityHashMap<Object, Object> copies = new IdentityHashMap<>(4);
        Deque<Object> unfinished = new ArrayDeque<>(4);
        Object result = standIn(root, everything, copies, unfinished);
        for (Object copy = unfinished.poll(); copy != null; copy = unfinished.poll()) {
            if (copy instanceof Object[]) {
                Object[] items = (Object[]) copy;
                for (int i = 0; i < items.length; i++) {
                    if (items[i] != null) {
                        items[i] = standIn(items[i], everything, copies, unfinished);
                    }
                }
            }
            ClassShape shape = ClassShape.of(copy.getClass());
            for (int i = 0; i < shape.writers.size(); i++) {
                Fields.Reader field = shape.readers().get(i);
                Object content = field.field.getType().isPrimitive() ? null : field.read(copy);
                if (content != null) {
                    shape.writers.get(i).write(copy, standIn(content, everything, copies, unfinished));
                }
            }
        }
        return result;
    }

    @SuppressWarnings("JavaUtilDate") // It is the app's.
    private Object standIn(
            Object value, boolean everything, IdentityHashMap<Object, Object> copies, Deque<Object> unfinished) {
        Object copy = isImmutable(value) ? value : copies.get(value);
        if (copy != null) {
            return copy;
        }
        ClassShape shape = ClassShape.of(value.getClass());
        if (value instanceof Calendar) {
            copy = ((Calendar) value).clone();
        } else if (value instanceof Date && ClassFiles.isJdk(value.getClass())) {
            copy = ((Date) value).clone();
        } else if (value instanceof ByteBuffer) {
            ByteBuffer bytes = ((ByteBuffer) value).duplicate();
            copy = ((Buffer) ByteBuffer.allocate(bytes.remaining()).put(bytes)).flip();
        } else if (!everything && (!shape.copyable || (!shape.internal && comparesByIdentity(value)))) {
            shared.add(value);
            copy = value;
        } else if (!everything && !shape.internal && !ClassFiles.isJdk(value.getClass()) && !isContainer(value)) {
            copy = copyBean(value);
        } else if (!everything && !shape.internal && !isContainer(value) && !(value instanceof Optional)) {
            // Other JDK values own what they hold, as a BitSet does its words, so all of it is copied.
            copy = copyGraph(value, true);
        } else {
            copy = shallowCopy(value);
            unfinished.add(copy);
        }
        copies.put(value, copy);
        return copy;
    }

    private Object shallowCopy(Object value) {
        Class<?> type = value.getClass();
        ClassShape shape = ClassShape.of(type);
        List<Fields.Reader> readers = shape.readers();
        if (--budget < 0 || !shape.copyable) {
            throw new LinkException(
                    budget < 0 ? "it has too many objects" : "a " + type.getName() + " cannot be copied");
        }
        if (type.isArray()) {
            Object items = Array.newInstance(type.getComponentType(), Array.getLength(value));
            System.arraycopy(value, 0, items, 0, Array.getLength(value));
            return items;
        }
        try {
            Object copy = Internals.allocate(type);
            for (int i = 0; i < shape.writers.size(); i++) {
                shape.writers.get(i).write(copy, readers.get(i).read(value));
            }
            return copy;
        } catch (ReflectiveOperationException e) {
            throw new LinkException("a " + type.getName() + " cannot be copied: " + e);
        }
    }

    private static boolean isContainer(Object value) {
        return value instanceof Collection || value instanceof Map || value instanceof Map.Entry;
    }

    private static boolean same(Object original, Object copy) {
        try {
            return Objects.equals(original, copy) && copy.equals(original) && copy.hashCode() == original.hashCode();
        } catch (RuntimeException missesSomething) {
            return false;
        }
    }
}
