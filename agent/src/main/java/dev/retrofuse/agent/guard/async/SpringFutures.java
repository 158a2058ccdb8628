package dev.retrofuse.agent.guard.async;

import static dev.retrofuse.agent.guard.async.Reflection.call;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** The {@code ListenableFuture} of Spring 4 to 6, or a subtype. */
final class SpringFutures extends ListenableFutures {
    static final String LISTENABLE = "org.springframework.util.concurrent.ListenableFuture";

    private final Class<?> callback;
    private final Method addCallback;

    private SpringFutures(Class<?> listenable, Class<?> type) throws ReflectiveOperationException {
        super(listenable, "SettableListenableFuture", type);
        callback = sibling("ListenableFutureCallback");
        addCallback = listenable.getMethod("addCallback", callback);
    }

    static FutureKind of(Class<?> listenable, Class<?> type) throws ReflectiveOperationException {
        return new SpringFutures(listenable, type);
    }

    @Override
    void whenDone(Object future, Listener listener) {
        InvocationHandler report = (proxy, method, arguments) -> {
            switch (method.getName()) {
                case "onSuccess":
                    listener.accept(arguments[0], null);
                    return null;
                case "onFailure":
                    listener.accept(null, (Throwable) arguments[0]);
                    return null;
                case "equals":
                    return proxy == arguments[0];
                default:
                    return method.invoke(listener, arguments);
            }
        };
        call(addCallback, future, Proxy.newProxyInstance(callback.getClassLoader(), new Class<?>[] {callback}, report));
    }

    @Override
    Object newSettable() throws ReflectiveOperationException {
        return settable.getConstructor().newInstance();
    }
}
