package dev.retrofuse.agent.link.method;

import java.lang.reflect.MalformedParameterizedTypeException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what a type passes to a generic supertype, such as the {@code Price} of a {@code PriceFuture}. */
final class TypeArguments {
    private TypeArguments() {}

    /** The same as {@link #find}, or {@code Object}. */
    static Type of(Type type, Class<?> supertype) {
        Type found = find(type, supertype);
        return found == null ? Object.class : found;
    }

    /** The supertype's last type argument, which is its value's; null if a raw type or an absent class hides it. */
    static @Nullable Type find(Type type, Class<?> supertype) {
        Class<?> raw = Returned.erase(type);
        Type[] arguments =
                type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments() : null;
        if (raw == supertype) {
            return arguments == null ? null : arguments[arguments.length - 1];
        }
        for (Type parent : parentsOf(raw)) {
            if (supertype.isAssignableFrom(Returned.erase(parent))) {
                Type found = find(parent, supertype);
                int own = Arrays.<Type>asList(raw.getTypeParameters()).indexOf(found);
                return own < 0 ? found : arguments == null ? null : arguments[own];
            }
        }
        return null;
    }

    private static List<Type> parentsOf(Class<?> type) {
        List<Type> parents = new ArrayList<>();
        try {
            if (type.getSuperclass() != null) {
                parents.add(type.getGenericSuperclass());
            }
            parents.addAll(Arrays.asList(type.getGenericInterfaces()));
        } catch (TypeNotPresentException | MalformedParameterizedTypeException unreadable) {
            // Those that could be read may be enough.
        }
        return parents;
    }
}
