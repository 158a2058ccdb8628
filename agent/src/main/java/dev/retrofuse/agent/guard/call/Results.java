package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Knows which results hold a resource or can be read only once. */
final class Results {
    /** Responses that are not {@code AutoCloseable}, but hold a connection: the type, and the way to let go of it. */
    private static final String[][] RESPONSES = {
        {"java.net.http.HttpResponse", "body"},
        {"org.springframework.web.reactive.function.client.ClientResponse", "releaseBody"},
    };

    private static final ClassValue<Optional<Method>> BODY = new ClassValue<Optional<Method>>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            for (String[] response : RESPONSES) {
                Class<?> known = ClassFiles.supertype(type, response[0]);
                if (known != null) {
                    return Arrays.stream(known.getMethods())
                            .filter(method -> method.getName().equals(response[1]) && method.getParameterCount() == 0)
                            .findAny();
                }
            }
            return Optional.empty();
        }
    };

    private Results() {}

    /** Whether two callers can both use this one object. */
    static boolean canBeShared(@Nullable Object result) {
        if (result == null) {
            return true;
        }
        if (result instanceof Optional) {
            return canBeShared(((Optional<?>) result).orElse(null));
        }
        // A future that nobody has followed may yet turn out to be a failure.
        if (result instanceof AutoCloseable
                || result instanceof Iterator
                || result instanceof Enumeration
                || result instanceof Future) {
            return false;
        }
        Method body = BODY.get(result.getClass()).orElse(null);
        try {
            return body == null || (body.getName().equals("body") && canBeShared(body.invoke(result)));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    static void close(@Nullable Object result) {
        try {
            if (result instanceof AutoCloseable) {
                ((AutoCloseable) result).close();
            } else if (result instanceof Optional) {
                close(((Optional<?>) result).orElse(null));
            } else if (result != null) {
                closeBody(result);
            }
        } catch (Throwable e) {
            Log.debug("a discarded result did not close: " + Causes.describe(e));
        }
    }

    private static void closeBody(Object response) throws ReflectiveOperationException {
        Method way = BODY.get(response.getClass()).orElse(null);
        Object body = way == null ? null : way.invoke(response);
        if (way != null && body != null && way.getName().equals("releaseBody")) {
            way.getReturnType().getMethod("subscribe").invoke(body);
        } else {
            close(body);
        }
    }
}
