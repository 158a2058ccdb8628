package dev.retrofuse.agent.link;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links a {@code value} fallback to the method's return type. */
final class Constants {
    private Constants() {}

    /** @throws Unfit if the value does not bind */
    static Supplier<@Nullable Object> link(String json, Target target) {
        Class<?> type = target.returned.valueClass();
        if (json.equals("null")) {
            Object nothing = nothing(type, target);
            return () -> nothing;
        }
        if (type == void.class || type == Void.class) {
            throw new Unfit("expected \"value: null\", since " + target.woven + " returns nothing; found " + json);
        }
        Type wanted = target.returned.value();
        if (wanted instanceof TypeVariable && ((TypeVariable<?>) wanted).getGenericDeclaration() instanceof Method) {
            throw new Unfit("each caller of " + target.woven + " chooses its return type, so no one value can fit");
        }
        ValueBinder binder = new ValueBinder(json, target);
        if (!target.live) {
            binder.checkWithoutRunningTheApp();
            return () -> null;
        }
        Object first = binder.bind();
        boolean immutable = first instanceof String
                || first instanceof Enum
                || (first != null
                        && MethodType.methodType(first.getClass())
                                .unwrap()
                                .returnType()
                                .isPrimitive());
        return immutable ? () -> first : binder::bind;
    }

    private static @Nullable Object nothing(Class<?> type, Target target) {
        if (type.isPrimitive() && type != void.class) {
            throw new Unfit("expected a value of type " + type + ", which " + target.woven + " returns; found null");
        }
        return Stream.of(Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty())
                .filter(empty -> empty.getClass() == type)
                .findAny()
                .orElse(null);
    }
}
