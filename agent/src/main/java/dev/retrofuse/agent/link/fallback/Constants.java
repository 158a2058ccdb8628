package dev.retrofuse.agent.link.fallback;

import com.fasterxml.jackson.databind.JavaType;
import dev.retrofuse.agent.config.syntax.Node;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.value.InvalidValueException;
import dev.retrofuse.agent.link.value.Recipe;
import dev.retrofuse.agent.link.value.ValueBinder;
import dev.retrofuse.internal.Causes;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links a {@code value} fallback to the method's return type. */
public final class Constants {
    private Constants() {}

    /** @throws LinkException if the value does not bind */
    public static Supplier<@Nullable Object> link(Node value, Target target) {
        String json = value.toJson();
        target.returned.requireReplaceable(target, "no value can answer");
        Class<?> type = target.returned.valueClass();
        if (value.isNull()) {
            Object nothing = nothing(type, target);
            return () -> nothing;
        }
        if (type == void.class || type == Void.class) {
            throw new LinkException(
                    "expected \"value: null\", since " + target.woven + " returns nothing; found " + json);
        }
        Type wanted = target.returned.value();
        if (wanted instanceof TypeVariable && ((TypeVariable<?>) wanted).getGenericDeclaration() instanceof Method) {
            throw new LinkException(
                    "each caller of " + target.woven + " chooses its return type, so no one value can fit");
        }
        if (wanted == String.class && value.isScalar() && !target.returned.hasManyItems()) {
            // The commonest value needs no binding, nor the fifty classes that resolve generic types.
            String text = value.raw();
            return () -> text;
        }
        ValueBinder binder = new ValueBinder();
        JavaType one = binder.returnType(wanted, target.subject, target.returned.declaredBy);
        JavaType bound = target.returned.hasManyItems() ? binder.listOf(one) : one;
        Function<String, LinkException> refusal = why -> new LinkException(
                "expected a value of type " + bound.toCanonical() + "; found " + json + ": " + why
                        + "; correct it, or make the value in a static factory and name that instead, as \"method: Type#name\"");
        Recipe recipe;
        try {
            recipe = binder.recipe(value, bound);
        } catch (InvalidValueException | IllegalArgumentException invalid) {
            throw refusal.apply(String.valueOf(invalid.getMessage()));
        }
        if (!target.live && binder.needsTheApp()) {
            return () -> null;
        }
        Supplier<@Nullable Object> fresh = () -> {
            try {
                return recipe.make();
            } catch (VirtualMachineError exhausted) {
                throw exhausted;
            } catch (Throwable failed) {
                throw refusal.apply(
                        failed instanceof InvalidValueException
                                ? String.valueOf(failed.getMessage())
                                : Causes.describe(failed));
            }
        };
        Object first = fresh.get();
        boolean immutable = first instanceof String
                || first instanceof Enum
                || (first != null
                        && MethodType.methodType(first.getClass())
                                .unwrap()
                                .returnType()
                                .isPrimitive());
        return immutable ? () -> first : fresh;
    }

    private static @Nullable Object nothing(Class<?> type, Target target) {
        if (type.isPrimitive() && type != void.class) {
            throw new LinkException(
                    "expected a value of type " + type + ", which " + target.woven + " returns; found null");
        }
        Object nothing = ValueBinder.nothing(type);
        if (nothing == null && target.returned.needsValue()) {
            throw new LinkException("expected a value, since the " + target.returned.raw.getName() + " of "
                    + target.woven + " cannot be empty; found null");
        }
        return nothing;
    }
}
