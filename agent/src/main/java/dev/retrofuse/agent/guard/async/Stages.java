package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.jvm.Internals;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code CompletionStage}, {@code CompletableFuture}, or a subtype of either. */
final class Stages extends FutureKind {
    private final Class<?> type;
    private final boolean isJdkType;

    /** For a subclass that has one without parameters. */
    private final @Nullable Constructor<?> constructor;

    Stages(Class<?> type) {
        this.type = type;
        this.isJdkType = type.isAssignableFrom(CompletableFuture.class);
        this.constructor = isJdkType ? null : constructorOf(type);
    }

    @Override
    Class<?> family() {
        return CompletionStage.class;
    }

    @Override
    void whenDone(Object future, Listener listener) {
        // Not whenComplete, whose own stage wraps the error, and for that calls a toString that may throw.
        ((CompletionStage<?>) future).handle((value, error) -> {
            listener.accept(value, error);
            return null;
        });
    }

    @Override
    @SuppressWarnings("unchecked") // The value has the type that the method promised.
    boolean complete(Object stage, @Nullable Object value, @Nullable Throwable error) {
        if (!(stage instanceof CompletableFuture)) {
            return false;
        }
        CompletableFuture<@Nullable Object> future = (CompletableFuture<@Nullable Object>) stage;
        return error == null ? future.complete(value) : future.completeExceptionally(error);
    }

    @Override
    void cancel(Object stage, boolean interrupt) {
        super.cancel(stage instanceof Future ? stage : ((CompletionStage<?>) stage).toCompletableFuture(), interrupt);
    }

    /** A subclass's own fields are for the body to fill, so one of the agent's making would lack them. */
    @Override
    boolean canMake() {
        return isJdkType
                || Forwarder.fits(type, CompletableFuture.class)
                || (constructor != null
                        && Fields.of(type).stream()
                                .allMatch(field -> field.getDeclaringClass() == CompletableFuture.class));
    }

    @Override
    @Nullable
    Future<?> incomplete(@Nullable Object source) {
        if (constructor == null) {
            return isJdkType || Forwarder.fits(type, CompletableFuture.class) ? futureLike(source) : null;
        }
        try {
            return (Future<?>)
                    Internals.lookup().unreflectConstructor(constructor).invoke();
        } catch (Throwable e) {
            throw new IllegalStateException("cannot make a " + type.getName(), e);
        }
    }

    @Override
    Object forCaller(Future<?> own, @Nullable Object source, Consumer<Boolean> onCancel) {
        // A CompletableFuture ignores the flag, and its subclasses take it as leave to abort their work.
        onCancel.accept(true);
        return isJdkType ? asReadOnlyAs(source, own) : type.isInstance(own) ? own : Forwarder.of(type, own, onCancel);
    }

    private static @Nullable Constructor<?> constructorOf(Class<?> type) {
        try {
            if (!CompletableFuture.class.isAssignableFrom(type)
                    || Modifier.isAbstract(type.getModifiers())
                    || !letsAnyoneComplete(type)) {
                return null;
            }
            Constructor<?> constructor = type.getDeclaredConstructor();
            return Modifier.isPrivate(constructor.getModifiers()) ? null : constructor;
        } catch (NoSuchMethodException | LinkageError none) {
            return null;
        }
    }

    /**
     * A subclass makes its own dependent futures, and so passes on its executor, its context or, in the JDK's HTTP client,
     * a way to cancel the request. One that decides for itself who may complete it is of no use here.
     */
    private static Future<?> futureLike(@Nullable Object source) {
        if (source instanceof CompletableFuture && source.getClass() != CompletableFuture.class) {
            try {
                Object made =
                        CompletableFuture.class.getMethod("newIncompleteFuture").invoke(source);
                if (letsAnyoneComplete(made.getClass())) {
                    return (Future<?>) made;
                }
            } catch (ReflectiveOperationException onJava8) {
                // Its dependent futures are plain ones too.
            }
        }
        return new CompletableFuture<>();
    }

    /** The JDK's minimal stage lets its holder cancel or complete only a copy. */
    private static Object asReadOnlyAs(@Nullable Object source, Future<?> own) {
        try {
            return source != null && source.getClass().getName().endsWith("CompletableFuture$MinimalStage")
                    ? CompletableFuture.class
                            .getMethod("minimalCompletionStage")
                            .invoke(own)
                    : own;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("a JDK that has minimal stages can make them", e);
        }
    }

    private static boolean letsAnyoneComplete(Class<?> type) throws NoSuchMethodException {
        return type.getMethod("complete", Object.class).getDeclaringClass() == CompletableFuture.class
                && type.getMethod("completeExceptionally", Throwable.class).getDeclaringClass()
                        == CompletableFuture.class;
    }
}
