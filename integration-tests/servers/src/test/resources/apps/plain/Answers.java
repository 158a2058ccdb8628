package shop;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.*;

public class Answers {
    /** Calls the method that a request names, and gives its result or the type of what it threw. */
    public static String of(Object target, String method) {
        try {
            Object result = target.getClass().getMethod(method).invoke(target);
            return String.valueOf(result instanceof Future<?> later ? later.get() : result);
        } catch (InvocationTargetException | ExecutionException e) {
            return "threw " + e.getCause().getClass().getName();
        } catch (ReflectiveOperationException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
