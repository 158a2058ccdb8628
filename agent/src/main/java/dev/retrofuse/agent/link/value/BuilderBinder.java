package dev.retrofuse.agent.link.value;

import com.fasterxml.jackson.databind.JavaType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes an object with its builder, which knows defaults that no constructor does. */
final class BuilderBinder {
    private final ValueBinder binder;
    private final JavaType type;
    private final Executable start;
    private final Class<?> builder;
    private final Method build;

    private BuilderBinder(ValueBinder binder, JavaType type, Executable start, Class<?> builder, Method build) {
        this.binder = binder;
        this.type = type;
        this.start = start;
        this.builder = builder;
        this.build = build;
    }

    /** Null unless the type has a static {@code builder()} or {@code newBuilder()}, or a nested {@code Builder}. */
    static @Nullable BuilderBinder find(ValueBinder binder, JavaType type) {
        Class<?> raw = type.getRawClass();
        Map<Executable, Class<?>> starts = new LinkedHashMap<>();
        for (Method method : raw.getDeclaredMethods()) {
            if (Modifier.isStatic(method.getModifiers()) && method.getName().matches("builder|newBuilder")) {
                starts.put(method, method.getReturnType());
            }
        }
        try {
            Class<?> nested = Class.forName(raw.getName() + "$Builder", false, raw.getClassLoader());
            for (Constructor<?> constructor : Modifier.isAbstract(nested.getModifiers())
                    ? new Constructor<?>[0]
                    : nested.getDeclaredConstructors()) {
                starts.put(constructor, nested);
            }
        } catch (ClassNotFoundException none) {
            // Most classes have none.
        }
        for (Map.Entry<Executable, Class<?>> start : starts.entrySet()) {
            for (Method build : Setters.instanceMethods(start.getValue())) {
                if (start.getKey().getParameterCount() == 0
                        && build.getName().equals("build")
                        && build.getParameterCount() == 0
                        && raw.isAssignableFrom(build.getReturnType())) {
                    return new BuilderBinder(binder, type, start.getKey(), start.getValue(), build);
                }
            }
        }
        return null;
    }

    /** @throws InvalidValueException unless the builder takes every property */
    Recipe recipe(Map<String, Written> properties, Map<String, Field> fields) {
        List<Map.Entry<Method, Recipe>> steps = new ArrayList<>();
        properties.forEach((name, written) -> steps.add(step(name, written, fields.get(name))));
        return () -> {
            Object building = ObjectBinder.call(start);
            for (Map.Entry<Method, Recipe> step : steps) {
                Object next = ObjectBinder.call(
                        step.getKey(), building, step.getValue().make());
                building = builder.isInstance(next) ? next : building;
            }
            return ObjectBinder.call(build, building);
        };
    }

    private Map.Entry<Method, Recipe> step(String name, Written written, @Nullable Field field) {
        JavaType stored =
                field == null ? null : binder.resolve(field.getGenericType(), type, field.getDeclaringClass());
        InvalidValueException refusal = new InvalidValueException("it has no property \"" + name + "\"");
        for (Method method : Setters.instanceMethods(builder)) {
            if (method.getParameterCount() == 1
                    && (method.getName().equals(name)
                            || Stream.of("set", "with", "addAll", "putAll")
                                    .anyMatch(prefix -> Setters.isNamed(method, prefix, name)))) {
                // The field's type has the type arguments, which a generic builder's has not.
                JavaType taken = stored != null && method.getParameterTypes()[0].isAssignableFrom(stored.getRawClass())
                        ? stored
                        : binder.resolve(method.getGenericParameterTypes()[0], type, builder);
                try {
                    return new AbstractMap.SimpleEntry<>(method, binder.property(name, written, taken));
                } catch (InvalidValueException invalid) {
                    refusal = invalid;
                }
            }
        }
        throw refusal;
    }
}
