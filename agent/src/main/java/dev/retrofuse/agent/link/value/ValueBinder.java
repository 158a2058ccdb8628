package dev.retrofuse.agent.link.value;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeBindings;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.syntax.Node;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Recipe} for what is written and the type that it has to be. It only looks at the app's classes, so
 * {@code check} refuses what the agent would.
 */
public final class ValueBinder {
    /** Its own cache, since a shared one would pin the app's loader. */
    private final TypeFactory types = TypeFactory.defaultInstance().withCache(new LRUMap<>(16, 200));

    private boolean needsTheApp;

    /** The type that a method, declared in the given class, returns when it is called on the receiver class. */
    public JavaType returnType(Type returned, Class<?> receiver, Class<?> declaredBy) {
        return resolve(returned, types.constructType(receiver), declaredBy);
    }

    public JavaType listOf(JavaType item) {
        return types.constructCollectionType(List.class, item);
    }

    /** The type of a member that the owner inherits from, or declares in, the given class. */
    JavaType resolve(Type member, JavaType owner, Class<?> declaredBy) {
        JavaType declaring = owner.findSuperType(declaredBy);
        return types.resolveMemberType(
                member, declaring == null ? TypeBindings.emptyBindings() : declaring.getBindings());
    }

    /** Whether following the recipes found so far may run the app's code. */
    public boolean needsTheApp() {
        return needsTheApp;
    }

    /** @throws InvalidValueException if there is no way to make just that */
    public Recipe recipe(Node value, JavaType type) {
        return recipe(Written.of(value), type);
    }

    Recipe recipe(Written written, JavaType type) {
        Class<?> raw = type.getRawClass();
        needsTheApp |= !ClassFiles.isJdk(raw) || raw == Class.class;
        if (written.isNull()) {
            if (raw.isPrimitive()) {
                throw new InvalidValueException("null is no " + raw);
            }
            Object nothing = nothing(raw);
            return () -> nothing;
        }
        if (raw == Object.class || raw == Serializable.class) {
            return recipe(written, types.constructType(naturalType(written)));
        }
        if (raw.isEnum()) {
            return constant(written, type);
        }
        Recipe holder = holder(written, type);
        if (holder != null) {
            return holder;
        }
        boolean encoded = written.isText() && (raw == byte[].class || raw == char[].class);
        if (!encoded && ContainerBinder.binds(type)) {
            return new ContainerBinder(this, type).recipe(written);
        }
        if (ClassFiles.isJdk(raw)) {
            return JdkValues.recipe(written, raw);
        }
        ObjectBinder object = new ObjectBinder(this, type);
        return written.isMapping() ? object.fromProperties(written.entries) : object.fromScalar(written);
    }

    /** The same, with the property's name in front of what is wrong. */
    Recipe property(String name, Written written, JavaType type) {
        try {
            return recipe(written, type);
        } catch (InvalidValueException invalid) {
            throw new InvalidValueException(name + ": " + invalid.getMessage());
        }
    }

    /** What null means for the type. */
    public static @Nullable Object nothing(Class<?> type) {
        return Stream.of(Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty())
                .filter(empty -> empty.getClass() == type)
                .findAny()
                .orElse(null);
    }

    /** The name of the enum's constant, found without initialising the enum; null if there is none. */
    static @Nullable String constantName(String text, Class<?> type) {
        List<String> alike =
                constantNames(type).stream().filter(text::equalsIgnoreCase).collect(Collectors.toList());
        return alike.contains(text) ? text : alike.size() == 1 ? alike.get(0) : null;
    }

    private static List<String> constantNames(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(Field::isEnumConstant)
                .map(Field::getName)
                .collect(Collectors.toList());
    }

    private static Class<?> naturalType(Written written) {
        if (written.isMapping() || written.isList()) {
            return written.isList() ? List.class : Map.class;
        }
        return written.isNumber() ? Number.class : written.isBoolean() ? Boolean.class : String.class;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The class is an enum.
    private Recipe constant(Written written, JavaType type) {
        Class<?> raw = type.getRawClass();
        String name = constantName(written.text, raw);
        if (name != null) {
            return () -> Enum.valueOf((Class) raw, name);
        }
        // As for Spring's HttpStatus. A number is never taken for an ordinal.
        if (written.isNumber()
                && Arrays.stream(raw.getDeclaredMethods())
                        .anyMatch(method -> method.toString().endsWith(".valueOf(int)"))) {
            return new ObjectBinder(this, type).fromScalar(written);
        }
        throw new InvalidValueException(
                raw.getName() + " has no constant " + written + Spelling.suggestion(written.text, constantNames(raw)));
    }

    /** For a type that only holds one value; otherwise null. */
    private @Nullable Recipe holder(Written written, JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw == Optional.class || raw == AtomicReference.class) {
            Recipe content = recipe(written, type.containedTypeOrUnknown(0));
            return raw == Optional.class
                    ? () -> Optional.ofNullable(content.make())
                    : () -> new AtomicReference<>(content.make());
        } else if (raw == OptionalInt.class || raw == AtomicInteger.class) {
            return holding(written, Integer.class, raw == OptionalInt.class ? OptionalInt::of : AtomicInteger::new);
        } else if (raw == OptionalLong.class || raw == AtomicLong.class) {
            return holding(written, Long.class, raw == OptionalLong.class ? OptionalLong::of : AtomicLong::new);
        } else if (raw == OptionalDouble.class) {
            return holding(written, Double.class, OptionalDouble::of);
        }
        return raw == AtomicBoolean.class ? holding(written, Boolean.class, AtomicBoolean::new) : null;
    }

    private static <T> Recipe holding(Written written, Class<T> type, Function<T, Object> holder) {
        Recipe content = JdkValues.recipe(written, type);
        return () -> holder.apply(type.cast(content.make()));
    }
}
