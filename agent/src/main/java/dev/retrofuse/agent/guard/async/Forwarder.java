package dev.retrofuse.agent.guard.async;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a future another interface, which has no methods but the future's own, and sees how it is cancelled. */
final class Forwarder implements InvocationHandler {
    private final Object target;
    private final Consumer<Boolean> onCancel;

    private Forwarder(Object target, Consumer<Boolean> onCancel) {
        this.target = target;
        this.onCancel = onCancel;
    }

    static boolean fits(Class<?> face, Class<?> targetClass) {
        try {
            if (!face.isInterface()
                    || !Arrays.stream(face.getMethods())
                            .allMatch(method -> Modifier.isStatic(method.getModifiers())
                                    || method.getDeclaringClass().isAssignableFrom(targetClass))) {
                return false;
            }
            of(face, new Object(), interrupt -> {});
            return true;
        } catch (IllegalArgumentException | LinkageError sealedOrBroken) {
            return false;
        }
    }

    static Object of(Class<?> face, Object target, Consumer<Boolean> onCancel) {
        return Proxy.newProxyInstance(face.getClassLoader(), new Class<?>[] {face}, new Forwarder(target, onCancel));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
            throws Throwable {
        Object first = arguments == null ? null : arguments[0];
        if (method.getName().equals("equals")) {
            return proxy == first;
        }
        if (method.getName().equals("cancel")) {
            onCancel.accept(Boolean.TRUE.equals(first));
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
