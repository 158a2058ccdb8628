package dev.retrofuse.agent.guard.async;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls the libraries that the agent is not compiled against. */
final class Reflection {
    private Reflection() {}

    static @Nullable Object call(Method method, @Nullable Object receiver, @Nullable Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot call " + method, e);
        }
    }
}
