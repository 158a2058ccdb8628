package dev.retrofuse.agent.guard.async;

import static dev.retrofuse.agent.guard.async.Reflection.call;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Guava's {@code ListenableFuture}, or a subtype. */
final class GuavaFutures extends ListenableFutures {
    static final String LISTENABLE = "com.google.common.util.concurrent.ListenableFuture";

    private static final Executor DIRECT = Runnable::run;

    private final Method addListener;
    private final Method create;

    /** Null unless the type is {@code FluentFuture}. */
    private final @Nullable Method toFluent;

    private GuavaFutures(Class<?> listenable, Class<?> type) throws ReflectiveOperationException {
        super(listenable, "SettableFuture", type);
        addListener = listenable.getMethod("addListener", Runnable.class, Executor.class);
        create = settable.getMethod("create");
        toFluent = type.getName().equals("com.google.common.util.concurrent.FluentFuture")
                ? type.getMethod("from", listenable)
                : null;
    }

    static FutureKind of(Class<?> listenable, Class<?> type) throws ReflectiveOperationException {
        return new GuavaFutures(listenable, type);
    }

    @Override
    void whenDone(Object future, Listener listener) {
        Runnable report = () -> read((Future<?>) future, listener);
        call(addListener, future, report, DIRECT);
    }

    @Override
    boolean canMake() {
        return toFluent != null || super.canMake();
    }

    @Override
    Object newSettable() throws ReflectiveOperationException {
        return create.invoke(null);
    }

    @Override
    Object forCaller(Future<?> own, @Nullable Object source, Consumer<Boolean> onCancel) {
        return toFluent == null
                ? super.forCaller(own, source, onCancel)
                : requireNonNull(call(toFluent, null, Forwarder.of(listenable, own, onCancel)));
    }
}
