package dev.retrofuse.agent.link.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds a {@code value}'s arrays, collections and maps, and refuses any that would lose an item. */
final class ContainerBinder {
    /** An abstract type gets the first of these that is one. */
    private static final List<Class<?>> IMPLEMENTATIONS = Arrays.asList(
            ArrayList.class,
            LinkedHashSet.class,
            TreeSet.class,
            LinkedList.class,
            LinkedHashMap.class,
            TreeMap.class,
            ConcurrentHashMap.class,
            ConcurrentSkipListMap.class);

    private final ValueBinder binder;
    private final JavaType type;
    private final Class<?> raw;

    ContainerBinder(ValueBinder binder, JavaType type) {
        this.binder = binder;
        this.type = type;
        this.raw = type.getRawClass();
    }

    static boolean binds(JavaType type) {
        return type.isContainerType() || type.hasRawClass(Iterable.class) || type.hasRawClass(Map.Entry.class);
    }

    Recipe recipe(Written written) {
        if (type.isMapLikeType() || raw == Map.Entry.class) {
            return map(written);
        }
        JavaType itemType = raw == Iterable.class ? type.containedTypeOrUnknown(0) : type.getContentType();
        List<Recipe> items = written.asList().stream()
                .map(item -> binder.recipe(item, itemType))
                .collect(Collectors.toList());
        if (type.isArrayType()) {
            return () -> {
                Object array = Array.newInstance(itemType.getRawClass(), items.size());
                for (int i = 0; i < items.size(); i++) {
                    Array.set(array, i, items.get(i).make());
                }
                return array;
            };
        }
        if (Set.class.isAssignableFrom(raw)) {
            refuseRepeats(written.asList(), itemType);
        }
        Recipe empty = empty(itemType.getRawClass());
        return () -> {
            @SuppressWarnings("unchecked")
            Collection<@Nullable Object> collection = (Collection<@Nullable Object>) requireNonNull(empty.make());
            // The app's own class may start with items.
            collection.clear();
            for (Recipe item : items) {
                Object made = item.make();
                if (!collection.add(made)) {
                    throw repeated(made);
                }
            }
            return collection;
        };
    }

    private Recipe map(Written written) {
        boolean single = raw == Map.Entry.class;
        if (!written.isMapping() || (single && written.entries.size() != 1)) {
            throw new InvalidValueException(
                    written + " is not " + (single ? "one key and its value" : "keys and values"));
        }
        JavaType keyType = single ? type.containedTypeOrUnknown(0) : type.getKeyType();
        JavaType valueType = single ? type.containedTypeOrUnknown(1) : type.getContentType();
        refuseRepeats(written.entries.keySet().stream().map(Written::ofText).collect(Collectors.toList()), keyType);
        List<Recipe[]> entries = new ArrayList<>();
        written.entries.forEach((key, value) -> entries.add(
                new Recipe[] {binder.recipe(Written.ofText(key), keyType), binder.property(key, value, valueType)}));
        if (single) {
            return () -> new AbstractMap.SimpleEntry<>(entries.get(0)[0].make(), entries.get(0)[1].make());
        }
        Recipe empty = empty(keyType.getRawClass());
        return () -> {
            @SuppressWarnings("unchecked")
            Map<@Nullable Object, @Nullable Object> map =
                    (Map<@Nullable Object, @Nullable Object>) requireNonNull(empty.make());
            map.clear();
            for (Recipe[] entry : entries) {
                Object key = entry[0].make();
                if (map.containsKey(key)) {
                    throw repeated(key);
                }
                map.put(key, entry[1].make());
            }
            return map;
        };
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The element is an enum, by the type's own bound.
    private Recipe empty(Class<?> element) {
        if (raw == EnumSet.class || raw == EnumMap.class) {
            return () -> raw == EnumSet.class ? EnumSet.noneOf((Class) element) : new EnumMap(element);
        }
        Class<?> concrete = !Modifier.isAbstract(raw.getModifiers())
                ? raw
                : IMPLEMENTATIONS.stream()
                        .filter(raw::isAssignableFrom)
                        .findFirst()
                        .orElse(null);
        for (Constructor<?> constructor :
                concrete == null ? new Constructor<?>[0] : concrete.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0) {
                return () -> ObjectBinder.call(constructor);
            }
        }
        throw new InvalidValueException(raw.getName() + " has no constructor without arguments");
    }

    /** Of the app's types, only an enum's constants can be compared without running its code, as {@code check} must. */
    private static void refuseRepeats(List<Written> items, JavaType type) {
        Set<String> seen = new HashSet<>();
        for (Written item : items) {
            String constant = type.isEnumType() ? ValueBinder.constantName(item.text, type.getRawClass()) : null;
            if (constant != null && !seen.add(constant)) {
                throw repeated(item);
            }
        }
    }

    private static InvalidValueException repeated(@Nullable Object item) {
        return new InvalidValueException(item + " is there twice, and one would be lost");
    }
}
