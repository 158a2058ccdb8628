package dev.retrofuse.agent.link.outcome;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.expr.Expression;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.link.path.Property;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds an exception as a preset's file says, by reflection against the app's own copy of the library. The file may
 * give several ways, for several versions, and the first that works counts.
 */
final class PresetRecipe implements ExceptionMaker.Recipe {
    private final Class<?> exceptionType;
    private final List<Expression> ways;

    PresetRecipe(Class<?> exceptionType, List<Expression> ways) {
        this.exceptionType = exceptionType;
        this.ways = ways;
    }

    @Override
    public @Nullable Object make(String message, @Nullable Throwable cause, @Nullable Object[] arguments)
            throws Throwable {
        Evaluation evaluation = new Evaluation(message, cause, arguments);
        Throwable first = null;
        for (Expression way : ways) {
            try {
                return exceptionType.cast(evaluation.valueOf(way).object);
            } catch (Exception | LinkageError doesNotFit) {
                first = first == null ? doesNotFit : first;
            }
        }
        throw requireNonNull(first, "a recipe has at least one way");
    }

    /** @param receiver null for a constructor or a static method */
    private static @Nullable Object call(Class<?> owner, @Nullable Object receiver, String name, List<Value> given)
            throws Throwable {
        List<MethodHandle> fitting = new ArrayList<>();
        if (name.equals("new")) {
            for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
                if (accepts(MethodType.methodType(void.class, constructor.getParameterTypes()), given)) {
                    fitting.add(Internals.lookup().unreflectConstructor(constructor));
                }
            }
        } else {
            for (Member method : Member.named(owner, name)) {
                if (method.isStatic() == (receiver == null) && accepts(method.type, given)) {
                    fitting.add(
                            receiver == null
                                    ? Internals.lookup().findStatic(method.owner, name, method.type)
                                    : Internals.lookup()
                                            .findVirtual(method.owner, name, method.type)
                                            .bindTo(receiver));
                }
            }
        }
        // As for javac, the most specific is the one whose parameters all the others would take.
        for (MethodHandle candidate : fitting) {
            List<Value> parameters = candidate.type().wrap().parameterList().stream()
                    .map(type -> new Value(null, type))
                    .collect(Collectors.toList());
            if (fitting.stream().allMatch(other -> accepts(other.type().wrap(), parameters))) {
                return candidate
                        .asFixedArity()
                        .invokeWithArguments(
                                given.stream().map(value -> value.object).toArray());
            }
        }
        throw new LinkException(owner.getName() + " has " + (fitting.isEmpty() ? "no" : "more than one") + " \"" + name
                + "\" for these " + given.size() + " arguments");
    }

    private static boolean accepts(MethodType signature, List<Value> given) {
        boolean accepts = signature.parameterCount() == given.size();
        for (int i = 0; accepts && i < given.size(); i++) {
            Class<?> type = given.get(i).type;
            accepts = type == null
                    ? !signature.parameterType(i).isPrimitive()
                    : signature.wrap().parameterType(i).isAssignableFrom(type);
        }
        return accepts;
    }

    /** An object, and the type by which an overload is chosen for it. A null with no type suits any reference. */
    private static final class Value {
        final @Nullable Object object;
        final @Nullable Class<?> type;

        Value(@Nullable Object object, @Nullable Class<?> type) {
            this.object = object;
            this.type = type;
        }

        static Value of(@Nullable Object object) {
            return new Value(object, object == null ? null : object.getClass());
        }
    }

    private final class Evaluation {
        private final String message;
        private final @Nullable Throwable cause;
        private final @Nullable Object[] arguments;

        Evaluation(String message, @Nullable Throwable cause, @Nullable Object[] arguments) {
            this.message = message;
            this.cause = cause;
            this.arguments = arguments;
        }

        Value valueOf(Expression expression) throws Throwable {
            Value value = startOf(expression);
            boolean onClass =
                    expression.start == Expression.Start.CLASS || expression.start == Expression.Start.OWN_CLASS;
            for (Expression.Step step : expression.steps) {
                Object current = requireNonNull(value.object, step.name);
                value = Value.of(
                        onClass ? take(step, (Class<?>) current, null) : take(step, current.getClass(), current));
                onClass = false;
            }
            return value;
        }

        private Value startOf(Expression expression) throws ClassNotFoundException {
            switch (expression.start) {
                case TEXT:
                    return Value.of(expression.operand);
                case NUMBER:
                    return Value.of(Integer.valueOf(expression.operand));
                case MESSAGE:
                    return Value.of(message);
                case CAUSE:
                    // An injected exception has no cause, and must still go to the same constructor.
                    return new Value(cause, RuntimeException.class);
                case ARGUMENT:
                    return Value.of(arguments[Integer.parseInt(expression.operand)]);
                case OWN_CLASS:
                    return Value.of(exceptionType);
                case CLASS:
                    return Value.of(Class.forName(expression.operand, false, exceptionType.getClassLoader()));
                default:
                    return Value.of(null);
            }
        }

        private @Nullable Object take(Expression.Step step, Class<?> owner, @Nullable Object receiver)
                throws Throwable {
            if (step.arguments == null) {
                return receiver == null
                        ? owner.getField(step.name).get(null)
                        : Property.named(step.name).read(receiver);
            }
            List<Value> given = new ArrayList<>();
            for (Expression argument : step.arguments) {
                given.add(valueOf(argument));
            }
            return call(owner, receiver, step.name, given);
        }
    }
}
