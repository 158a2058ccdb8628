package dev.retrofuse.agent.link.outcome;

import dev.retrofuse.agent.jvm.Internals;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Builds the exceptions of well-known libraries that need more than a message and a cause. It does so by reflection,
 * against the app's own copy of each library.
 */
final class LibraryExceptions {
    private LibraryExceptions() {}

    /** Null if the type is not one of these, and is to be built with an ordinary constructor. */
    static ExceptionMaker.@Nullable Recipe recipeFor(Class<?> type) {
        switch (type.getName()) {
            case "java.sql.SQLTransientConnectionException":
                // Hibernate and Spring sort exceptions by their state; this one is "unable to connect".
                return (message, cause, arguments) -> type.getConstructor(String.class, String.class, Throwable.class)
                        .newInstance(message, "08001", cause);
            case "feign.FeignException":
                return (message, cause, arguments) -> noResponse(type, message, cause);
            case "io.grpc.StatusException":
            case "io.grpc.StatusRuntimeException":
                return (message, cause, arguments) -> unavailable(type, message, cause);
            case "org.springframework.web.reactive.function.client.WebClientRequestException":
                return (message, cause, arguments) ->
                        failedRequest(type, cause != null ? cause : new IOException(message), arguments);
            default:
                return null;
        }
    }

    /** -1 is Feign's status for a request that got no response. Before 10.2 such an exception took no status. */
    private static Object noResponse(Class<?> type, String message, @Nullable Throwable cause) throws Throwable {
        try {
            return Internals.lookup()
                    .unreflectConstructor(type.getDeclaredConstructor(int.class, String.class, Throwable.class))
                    .invokeWithArguments(-1, message, cause);
        } catch (NoSuchMethodException olderFeign) {
            return Internals.lookup()
                    .unreflectConstructor(type.getDeclaredConstructor(String.class, Throwable.class))
                    .invokeWithArguments(message, cause);
        }
    }

    private static Object unavailable(Class<?> type, String message, @Nullable Throwable cause)
            throws ReflectiveOperationException {
        Class<?> statusType = beside(type, "io.grpc.Status");
        Object status = statusType.getField("UNAVAILABLE").get(null);
        status = statusType.getMethod("withDescription", String.class).invoke(status, message);
        status = statusType.getMethod("withCause", Throwable.class).invoke(status, cause);
        // A call that really fails has trailers, if only empty ones, and handlers read them.
        Class<?> trailers = beside(type, "io.grpc.Metadata");
        return type.getConstructor(statusType, trailers)
                .newInstance(status, trailers.getConstructor().newInstance());
    }

    /** Handlers read the request's method and URI from it, so it takes them from the call where the call has them. */
    private static Object failedRequest(Class<?> type, Throwable cause, @Nullable Object[] arguments)
            throws ReflectiveOperationException {
        Class<?> request = beside(type, "org.springframework.web.reactive.function.client.ClientRequest");
        Class<?> method = beside(type, "org.springframework.http.HttpMethod");
        Class<?> headers = beside(type, "org.springframework.http.HttpHeaders");
        Constructor<?> constructor = type.getConstructor(Throwable.class, method, URI.class, headers);
        for (Object argument : arguments) {
            if (request.isInstance(argument)) {
                return constructor.newInstance(
                        cause,
                        request.getMethod("method").invoke(argument),
                        request.getMethod("url").invoke(argument),
                        request.getMethod("headers").invoke(argument));
            }
        }
        return constructor.newInstance(
                cause,
                method.getField("GET").get(null),
                URI.create(""),
                headers.getConstructor().newInstance());
    }

    private static Class<?> beside(Class<?> type, String name) throws ClassNotFoundException {
        return Class.forName(name, false, type.getClassLoader());
    }
}
