package dev.retrofuse.agent.link.outcome;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Presets;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.Expression;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import dev.retrofuse.internal.Causes;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one of the app's exceptions from a message and a cause, through a constructor or a static factory. */
public final class ExceptionMaker {
    private final String name;
    private final Recipe recipe;

    private ExceptionMaker(String name, Recipe recipe) {
        this.name = name;
        this.recipe = recipe;
    }

    /** @throws LinkException if the method may not throw the type, or it cannot be built */
    public static ExceptionMaker constructing(Class<?> type, Target target, boolean withCause) {
        checkType(type, target);
        List<Expression> known = Presets.recipesFor(type.getName());
        if (!known.isEmpty()) {
            return new ExceptionMaker(type.getName(), new PresetRecipe(type, known));
        }
        Stream<Executable> constructors =
                Modifier.isAbstract(type.getModifiers()) ? Stream.empty() : Stream.of(type.getDeclaredConstructors());
        return calling(best(
                constructors,
                withCause,
                "a constructor of " + type.getName(),
                "; name a static factory instead, as Type#method"));
    }

    static ExceptionMaker factory(Class<?> owner, String name, Target target) {
        Stream<Executable> factories = Stream.of(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && Modifier.isStatic(method.getModifiers()))
                .map(Executable.class::cast);
        Executable factory = best(
                factories,
                true,
                "a static method " + owner.getName() + "#" + name,
                Spelling.suggestion(name, Member.allNames(owner)));
        checkType(((Method) factory).getReturnType(), target);
        return calling(factory);
    }

    /**
     * @param arguments those of the call that it is for, if there is one
     * @throws LinkException if the app's constructor or factory fails
     */
    public Throwable make(String message, @Nullable Throwable cause, @Nullable Object... arguments) {
        try {
            Throwable made = (Throwable) requireNonNull(recipe.make(message, cause, arguments), "it returned null");
            if (cause != null && Causes.find(made, cause::equals) == null) {
                attach(cause, made);
            }
            return made;
        } catch (Throwable failed) {
            throw new LinkException(name + " failed: " + Causes.describe(failed));
        }
    }

    private static ExceptionMaker calling(Executable way) {
        return new ExceptionMaker(way.getName(), (message, cause, arguments) -> {
            MethodHandle handle = way instanceof Method
                    ? Internals.lookup().unreflect((Method) way)
                    : Internals.lookup().unreflectConstructor((Constructor<?>) way);
            return handle.invokeWithArguments(Stream.of(way.getParameterTypes())
                    .map(type -> type == String.class ? message : cause)
                    .toArray());
        });
    }

    private static void attach(Throwable cause, Throwable made) {
        try {
            made.initCause(cause);
        } catch (IllegalStateException causeIsFixed) {
            Causes.suppress(Collections.singletonList(cause), made);
        }
    }

    private static void checkType(Class<?> type, Target target) {
        if (!Throwable.class.isAssignableFrom(type)) {
            throw new LinkException(type.getName() + " is not an exception");
        }
        if (!target.mayThrow(type)) {
            throw new LinkException(
                    type.getName() + " is a checked exception that " + target.woven + " does not declare");
        }
    }

    private static Executable best(Stream<Executable> ways, boolean withCause, String what, String hint) {
        return ways.filter(way -> rank(way, withCause) >= 0)
                .max(Comparator.comparingInt(way -> rank(way, withCause)))
                .orElseThrow(() -> new LinkException(
                        "expected " + what + " that takes a message, a cause, both or nothing" + hint));
    }

    /** Ranks a constructor or factory: higher if it takes a message and a cause, negative if it needs anything else. */
    private static int rank(Executable way, boolean withCause) {
        int messages = 0;
        int causes = 0;
        for (Class<?> type : way.getParameterTypes()) {
            messages += type == String.class ? 1 : 0;
            causes +=
                    withCause && Throwable.class.isAssignableFrom(type) && type.isAssignableFrom(RuntimeException.class)
                            ? 1
                            : 0;
        }
        return messages > 1 || causes > 1 || messages + causes < way.getParameterCount() ? -1 : messages * 2 + causes;
    }

    /** One way to build an exception. */
    interface Recipe {
        @Nullable
        Object make(String message, @Nullable Throwable cause, @Nullable Object[] arguments) throws Throwable;
    }
}
