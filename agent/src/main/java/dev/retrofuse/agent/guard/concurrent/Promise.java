package dev.retrofuse.agent.guard.concurrent;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is still to come. The first to complete it decides. */
public final class Promise<T> extends Pending<T> {
    private volatile @Nullable T value;
    private volatile @Nullable Throwable fault;

    /** Guarded by this promise's monitor, which unlike a lock cannot be left held by a stack overflow. */
    private @Nullable Runnable subscribers;

    public Promise() {}

    /** False if it is complete already. */
    public boolean complete(T result) {
        return settle(result, null);
    }

    /** False if it is complete already. */
    public boolean fail(Throwable cause) {
        return settle(null, cause);
    }

    /** Completes it as the step ends, or fails it with what the step throws. */
    public void completeWith(Supplier<Pending<T>> step) {
        Pending<T> started;
        try {
            started = step.get();
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
            return;
        }
        started.subscribe(this::complete, this::fail);
    }

    @Override
    public @Nullable T now() {
        return value;
    }

    @Override
    public void subscribe(Consumer<T> onValue, Consumer<Throwable> onFault) {
        Runnable tell = () -> {
            T result = value;
            if (result != null) {
                onValue.accept(result);
            } else {
                onFault.accept(requireNonNull(fault));
            }
        };
        synchronized (this) {
            if (value == null && fault == null) {
                subscribers = subscribers == null ? tell : both(subscribers, tell);
                return;
            }
        }
        tell.run();
    }

    private boolean settle(@Nullable T result, @Nullable Throwable cause) {
        Runnable waiting;
        synchronized (this) {
            if (value != null || fault != null) {
                return false;
            }
            value = result;
            fault = cause;
            waiting = subscribers;
            subscribers = null;
        }
        if (waiting != null) {
            waiting.run();
        }
        return true;
    }

    private static Runnable both(Runnable first, Runnable second) {
        return () -> {
            try {
                first.run();
            } finally {
                second.run();
            }
        };
    }
}
