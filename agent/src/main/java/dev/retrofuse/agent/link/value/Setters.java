package dev.retrofuse.agent.link.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The ways to give a property to an object that exists already: a setter, a field, or a getter's collection. */
final class Setters {
    /** Gives one property to an object. */
    private interface Step {
        void apply(Object target) throws Throwable;
    }

    final Map<String, Field> fields = new LinkedHashMap<>();
    private final ValueBinder binder;
    private final JavaType type;
    private final List<Method> methods;

    Setters(ValueBinder binder, JavaType type) {
        this.binder = binder;
        this.type = type;
        this.methods = instanceMethods(type.getRawClass());
        Fields.of(type.getRawClass()).forEach(field -> fields.putIfAbsent(field.getName(), field));
    }

    /** A subclass's before those that it inherits, and otherwise in an order that is the same in every run. */
    static List<Method> instanceMethods(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> supertype : ClassFiles.supertypes(type)) {
            Arrays.stream(supertype.getDeclaredMethods())
                    .filter(method -> !method.isSynthetic() && !Modifier.isStatic(method.getModifiers()))
                    .sorted(Comparator.comparing(Method::toString))
                    .forEach(methods::add);
        }
        return methods;
    }

    /** Whether the method is the prefix and then the property, as both {@code setUrl} and {@code setURL} are for "url". */
    static boolean isNamed(Method method, String prefix, String property) {
        return method.getName().startsWith(prefix)
                && property.equals(propertyOf(method.getName().substring(prefix.length())));
    }

    /** The field that would be written with no setter between; null if there is a setter, or no such field. */
    @Nullable
    Field bareField(String name) {
        return setter(name) == null ? fields.get(name) : null;
    }

    /** @throws InvalidValueException if the object has no such property, or it cannot be what is written */
    Recipe fill(Recipe bare, Map<String, Written> properties) {
        List<Step> steps = new ArrayList<>();
        properties.forEach((name, written) -> steps.add(step(name, written, bare)));
        return () -> {
            Object made = requireNonNull(bare.make());
            for (Step step : steps) {
                step.apply(made);
            }
            return made;
        };
    }

    /** Refuses an object whose constructor or builder has added the written items to some of its own. */
    Recipe withoutExtraItems(Recipe recipe, Map<String, Written> properties) {
        return () -> {
            Object made = requireNonNull(recipe.make());
            properties.forEach((name, written) -> {
                Field field = type.isRecordType() ? null : bareField(name);
                if (field != null && (written.isList() || written.isMapping())) {
                    Object held = new Fields.Reader(field).read(made);
                    Object items = held instanceof Map ? ((Map<?, ?>) held).keySet() : held;
                    if (items instanceof Collection
                            && ((Collection<?>) items).size()
                                    > (held instanceof Map
                                            ? written.entries.size()
                                            : written.asList().size())) {
                        throw new InvalidValueException(name + " would have more items than are written");
                    }
                }
            });
            return made;
        };
    }

    private Step step(String name, Written written, Recipe bare) {
        Method setter = setter(name);
        if (setter != null) {
            Recipe value = binder.property(
                    name,
                    written,
                    binder.resolve(setter.getGenericParameterTypes()[0], type, setter.getDeclaringClass()));
            return target -> ObjectBinder.call(setter, target, value.make());
        }
        Field field = fields.get(name);
        if (field != null && !field.isSynthetic()) {
            if (Modifier.isFinal(field.getModifiers()) && ConstructorFlow.isInlined(field.getDeclaringClass(), name)) {
                throw new InvalidValueException(
                        name + " is a constant of " + field.getDeclaringClass().getName());
            }
            Recipe value = binder.property(
                    name, written, binder.resolve(field.getGenericType(), type, field.getDeclaringClass()));
            Fields.Writer writer = new Fields.Writer(field);
            return target -> writer.write(target, value.make());
        }
        for (Method getter : methods) {
            if (getter.getParameterCount() == 0 && isNamed(getter, "get", name) && !written.isNull()) {
                JavaType container = binder.resolve(getter.getGenericReturnType(), type, getter.getDeclaringClass());
                if (container.isCollectionLikeType() || container.isMapLikeType()) {
                    Recipe content = binder.property(name, written, container);
                    return target -> replaceItems(name, getter, target, bare, requireNonNull(content.make()));
                }
            }
        }
        throw new InvalidValueException("it has no property \"" + name + "\"" + Spelling.suggestion(name, names()));
    }

    @SuppressWarnings("unchecked") // The content was bound to the getter's type.
    private static void replaceItems(String name, Method getter, Object target, Recipe bare, Object content)
            throws Throwable {
        Object container = requireNonNull(ObjectBinder.call(getter, target), name);
        if (container == ObjectBinder.call(getter, bare.make())) {
            throw new InvalidValueException(
                    name + " cannot be set, since other objects share what " + getter.getName() + " gives");
        }
        if (container instanceof Map) {
            ((Map<?, ?>) container).clear();
            ((Map<Object, Object>) container).putAll((Map<?, ?>) content);
        } else {
            ((Collection<?>) container).clear();
            ((Collection<Object>) container).addAll((Collection<?>) content);
        }
        Object kept = ObjectBinder.call(getter, target);
        if (kept != container && !container.equals(kept)) {
            throw new InvalidValueException(name + " would be lost, since " + getter.getName() + " gives a copy");
        }
    }

    /** Of several, the one for the field's own type, and otherwise one for text or a primitive. */
    private @Nullable Method setter(String name) {
        Field field = fields.get(name);
        return methods.stream()
                .filter(method -> method.getParameterCount() == 1 && isNamed(method, "set", name))
                .min(Comparator.comparingInt(method -> {
                    Class<?> taken = method.getParameterTypes()[0];
                    return field != null && taken == field.getType()
                            ? 0
                            : taken.isPrimitive() || taken == String.class ? 1 : 2;
                }))
                .orElse(null);
    }

    private Set<String> names() {
        Set<String> names = new TreeSet<>(fields.keySet());
        methods.stream()
                .filter(method -> method.getName().startsWith("set") && method.getParameterCount() == 1)
                .forEach(method -> names.add(propertyOf(method.getName().substring("set".length()))));
        return names;
    }

    private static String propertyOf(String capitalised) {
        int capitals = 0;
        while (capitals < capitalised.length() && Character.isUpperCase(capitalised.charAt(capitals))) {
            capitals++;
        }
        return capitalised.substring(0, capitals).toLowerCase(Locale.ROOT) + capitalised.substring(capitals);
    }
}
