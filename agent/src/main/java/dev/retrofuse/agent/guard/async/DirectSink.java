package dev.retrofuse.agent.guard.async;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls a subscriber's own methods, with no emitter of its library in between to see that it ends only once. */
public final class DirectSink implements Sink {
    private final AtomicBoolean ended = new AtomicBoolean();
    private final Consumer<Object> onNext;
    private final Consumer<@Nullable Object> onComplete;
    private final Consumer<Throwable> onError;
    private final @Nullable Object context;

    private DirectSink(
            Consumer<Object> onNext,
            Consumer<@Nullable Object> onComplete,
            Consumer<Throwable> onError,
            @Nullable Object context) {
        this.onNext = onNext;
        this.onComplete = onComplete;
        this.onError = onError;
        this.context = context;
    }

    public static Sink ofValue(
            Consumer<@Nullable Object> onValue, Consumer<Throwable> onError, @Nullable Object context) {
        return new DirectSink(item -> {}, onValue, onError, context);
    }

    public static Sink ofStream(
            Consumer<Object> onNext, Runnable onComplete, Consumer<Throwable> onError, @Nullable Object context) {
        return new DirectSink(onNext, none -> onComplete.run(), onError, context);
    }

    @Override
    public void next(Object item) {
        if (!ended.get()) {
            onNext.accept(item);
        }
    }

    @Override
    public void complete(@Nullable Object value) {
        if (ended.compareAndSet(false, true)) {
            onComplete.accept(value);
        }
    }

    @Override
    public void fail(Throwable error) {
        if (ended.compareAndSet(false, true)) {
            onError.accept(error);
        }
    }

    @Override
    public @Nullable Object context() {
        return context;
    }
}
