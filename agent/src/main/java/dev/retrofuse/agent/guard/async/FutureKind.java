package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One library's futures: how to hear that one has ended, how to end it, and how to make one of a given type. */
public abstract class FutureKind {
    private static final ClassValue<Optional<FutureKind>> KINDS = new ClassValue<Optional<FutureKind>>() {
        @Override
        protected Optional<FutureKind> computeValue(Class<?> type) {
            if (CompletionStage.class.isAssignableFrom(type)) {
                return Optional.of(new Stages(type));
            }
            Class<?> guava = ClassFiles.supertype(type, GuavaFutures.LISTENABLE);
            Class<?> spring = ClassFiles.supertype(type, SpringFutures.LISTENABLE);
            try {
                return guava != null
                        ? Optional.of(GuavaFutures.of(guava, type))
                        : spring != null ? Optional.of(SpringFutures.of(spring, type)) : Optional.empty();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot follow a " + type.getName(), e);
            }
        }
    };

    FutureKind() {}

    /** Whether the agent can make a whole future of this type, for it to complete as it sees fit. */
    public static boolean canMake(Class<?> declared) {
        FutureKind kind = of(declared);
        return kind == null || kind.canMake();
    }

    /** Null for a type that has no way to say when it ends. */
    static @Nullable FutureKind of(Class<?> type) {
        return KINDS.get(type).orElse(null);
    }

    /** Waits for the future if it is still running, whatever the thread's interrupt flag says, and reports how it ended. */
    static void read(Future<?> future, Listener listener) {
        boolean interrupted = false;
        Object value = null;
        Throwable error = null;
        while (true) {
            try {
                value = future.get();
            } catch (InterruptedException e) {
                interrupted = true;
                continue;
            } catch (ExecutionException e) {
                error = e.getCause() != null ? e.getCause() : e;
            } catch (RuntimeException cancelledOrBroken) {
                error = cancelledOrBroken;
            }
            break;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        listener.accept(value, error);
    }

    /** The library's interface that all its futures have. */
    abstract Class<?> family();

    abstract void whenDone(Object future, Listener listener);

    /** False if it has ended already, or is of a class that only its owner can complete. */
    abstract boolean complete(Object future, @Nullable Object value, @Nullable Throwable error);

    void cancel(Object future, boolean interrupt) {
        ((Future<?>) future).cancel(interrupt);
    }

    abstract boolean canMake();

    /** A future that {@link #complete} works on. Where {@link #canMake} is false, null if not even one that has failed can be made. */
    abstract @Nullable Future<?> incomplete(@Nullable Object source);

    /**
     * What the caller gets for such a future.
     *
     * @param onCancel told whether the caller's {@code cancel} may interrupt, if that can be seen
     */
    abstract Object forCaller(Future<?> own, @Nullable Object source, Consumer<Boolean> onCancel);

    /** Gets a value, which may be null, or else an error. */
    interface Listener extends BiConsumer<@Nullable Object, @Nullable Throwable> {}
}
