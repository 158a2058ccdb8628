package dev.retrofuse.agent.link.outcome;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Presets;
import dev.retrofuse.agent.config.expr.Expression;
import dev.retrofuse.agent.guard.callback.Answer;
import dev.retrofuse.agent.guard.callback.CallbackType;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.link.method.CallbackParameter;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.LinkException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns the calls on one method's callback into answers, and answers into calls. */
public final class CallbackMethods implements CallbackType {
    private static final MethodType SHAPE = MethodType.methodType(Object.class, Object.class, Object[].class);

    private final CallbackParameter callback;
    private final Target target;
    private final Class<?> errorType;
    private final Map<Method, MethodHandle> handles = new ConcurrentHashMap<>();

    /** @throws LinkException if the callback could be told of no rejection */
    public CallbackMethods(CallbackParameter callback, Target target) {
        this.callback = callback;
        this.target = target;
        this.errorType = callback.parametersOf(callback.failure)[callback.errorIn(callback.failure)];
        if (target.spec.rejectWith == null && !errorType.isAssignableFrom(RuntimeException.class)) {
            ExceptionMaker unused = wrapper();
        }
    }

    /** Whether the library needs nothing back from the callback, so that an answer can be kept from it for a while. */
    public boolean canBeHeldBack() {
        return callback.success.getReturnType() == void.class && callback.failure.getReturnType() == void.class;
    }

    @Override
    public int position() {
        return callback.position;
    }

    @Override
    public Object newProxy(InvocationHandler handler) {
        return Proxy.newProxyInstance(callback.type.getClassLoader(), new Class<?>[] {callback.type}, handler);
    }

    @Override
    public @Nullable Answer read(Method method, @Nullable Object[] arguments) {
        String name = method.getName();
        if (callback.cancelled != null && name.equals(callback.cancelled.getName())) {
            return new Answer(null, new CancellationException());
        }
        boolean fails = name.equals(callback.failure.getName());
        for (int i = 0; fails && i < arguments.length; i++) {
            if (arguments[i] instanceof Throwable) {
                return new Answer(null, (Throwable) arguments[i]);
            }
        }
        if (name.equals(callback.success.getName())) {
            int value = callback.valueIn(method);
            return new Answer(value < 0 ? null : arguments[value], null);
        }
        return fails ? new Answer(null, new IllegalStateException(name + " was called with no exception")) : null;
    }

    @Override
    public @Nullable Object forward(Object receiver, Method method, @Nullable Object[] arguments) throws Throwable {
        MethodHandle handle = handles.get(method);
        if (handle == null) {
            handle = Internals.lookup()
                    .unreflect(method)
                    .asFixedArity()
                    .asSpreader(Object[].class, arguments.length)
                    .asType(SHAPE);
            handles.put(method, handle);
        }
        return (Object) handle.invokeExact(receiver, arguments);
    }

    @Override
    public void tell(Answer answer, @Nullable Object self, @Nullable Object[] callArguments) throws Throwable {
        Throwable error = answer.error;
        Method method = error == null
                ? callback.success
                : error instanceof CancellationException && callback.cancelled != null
                        ? callback.cancelled
                        : callback.failure;
        Class<?>[] types = callback.parametersOf(method);
        int value = method.equals(callback.success) ? callback.valueIn(method) : -1;
        @Nullable Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            if (Throwable.class.isAssignableFrom(types[i])) {
                arguments[i] = error == null ? null : fitting(error, callArguments);
            } else {
                arguments[i] = i != value
                        ? contextOf(types[i], self, callArguments)
                        : error == null ? answer.value : valueBeside(error, types[i], callArguments);
            }
            if (arguments[i] == null && types[i].isPrimitive()) {
                arguments[i] = Array.get(Array.newInstance(types[i], 1), 0);
            }
        }
        forward(requireNonNull(callArguments[callback.position]), method, arguments);
    }

    /** Null, unless the library gives a placeholder with each failure, as Kafka does, and its preset has the recipe. */
    private static @Nullable Object valueBeside(Throwable error, Class<?> type, @Nullable Object[] callArguments)
            throws Throwable {
        List<Expression> ways = Presets.recipesFor(type.getName());
        try {
            return ways.isEmpty() ? null : new PresetRecipe(type, ways).make("", error, callArguments);
        } catch (Exception | LinkageError noWayFits) {
            return null;
        }
    }

    /** What a library passes beside its answer: the protected object, as OkHttp does, or an argument, as NIO does. */
    private @Nullable Object contextOf(Class<?> type, @Nullable Object self, @Nullable Object[] callArguments) {
        int argument = target.method.type.parameterList().lastIndexOf(type);
        return callback.takesReceiver(type) ? self : argument >= 0 ? callArguments[argument] : null;
    }

    private Throwable fitting(Throwable error, @Nullable Object[] callArguments) {
        return errorType.isInstance(error)
                ? error
                : wrapper().make(String.valueOf(error.getMessage()), error, callArguments);
    }

    private ExceptionMaker wrapper() {
        try {
            return ExceptionMaker.constructing(errorType, target, true);
        } catch (LinkException none) {
            throw new LinkException("callback: " + target.woven + " runs unprotected, since no " + errorType.getName()
                    + " can be made for a rejection; set reject-with");
        }
    }
}
