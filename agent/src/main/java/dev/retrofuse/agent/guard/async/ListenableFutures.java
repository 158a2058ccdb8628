package dev.retrofuse.agent.guard.async;

import static dev.retrofuse.agent.guard.async.Reflection.call;

import java.lang.reflect.Method;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What Guava's and Spring's futures have in common: an interface, and a class of it that anyone can complete. They are reached
 * by reflection, since a method that declares a {@code Future} shows only as it runs which library it uses.
 */
abstract class ListenableFutures extends FutureKind {
    final Class<?> listenable;
    final Class<?> settable;
    final Class<?> type;

    private final Method set;
    private final Method setException;

    ListenableFutures(Class<?> listenable, String settableName, Class<?> type) throws ReflectiveOperationException {
        this.listenable = listenable;
        this.type = type;
        this.settable = sibling(settableName);
        this.set = settable.getMethod("set", Object.class);
        this.setException = settable.getMethod("setException", Throwable.class);
    }

    final Class<?> sibling(String simpleName) throws ClassNotFoundException {
        String name = listenable.getName();
        return Class.forName(
                name.substring(0, name.lastIndexOf('.') + 1) + simpleName, false, listenable.getClassLoader());
    }

    @Override
    final Class<?> family() {
        return listenable;
    }

    @Override
    final boolean complete(Object future, @Nullable Object value, @Nullable Throwable error) {
        if (!settable.isInstance(future)) {
            return false;
        }
        if (error instanceof CancellationException) {
            return ((Future<?>) future).cancel(false);
        }
        return Boolean.TRUE.equals(error == null ? call(set, future, value) : call(setException, future, error));
    }

    @Override
    boolean canMake() {
        return type.isAssignableFrom(settable) || Forwarder.fits(type, settable);
    }

    @Override
    final @Nullable Future<?> incomplete(@Nullable Object source) {
        try {
            return canMake() ? (Future<?>) newSettable() : null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a " + settable.getName(), e);
        }
    }

    /** Neither library's listeners learn whether a cancellation may interrupt, so a forwarder looks, where the type allows one. */
    @Override
    Object forCaller(Future<?> own, @Nullable Object source, Consumer<Boolean> onCancel) {
        return type.isInterface() ? Forwarder.of(type, own, onCancel) : own;
    }

    abstract Object newSettable() throws ReflectiveOperationException;
}
