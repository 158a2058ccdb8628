package dev.retrofuse.agent.guard.callback;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** One method's callback parameter: what the calls on it mean, and how to make them. */
public interface CallbackType {
    /** Which of the method's arguments it is. */
    int position();

    Object newProxy(InvocationHandler handler);

    /** What a call on the callback says; null for one that ends nothing, such as a report of progress. */
    @Nullable
    Answer read(Method method, @Nullable Object[] arguments);

    /** Makes that same call on the app's callback. */
    @Nullable
    Object forward(Object callback, Method method, @Nullable Object[] arguments) throws Throwable;

    /** Tells the app's callback of an answer that did not come as a call on it. */
    void tell(Answer answer, @Nullable Object self, @Nullable Object[] callArguments) throws Throwable;
}
