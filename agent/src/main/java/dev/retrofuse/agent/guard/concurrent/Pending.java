package dev.retrofuse.agent.guard.concurrent;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value, now or later. In a blocking call it is always there already, so {@link #then} is a plain method call, and one
 * piece of code serves blocking and async methods alike.
 *
 * <p>What the app throws is a value here, an {@code Outcome}. A pending value fails only on a fault in the agent.
 */
public abstract class Pending<T> {
    protected Pending() {}

    public static <T> Pending<T> of(T value) {
        return new Pending<T>() {
            @Override
            public T now() {
                return value;
            }
        };
    }

    /** Runs rounds until one gives a value, in constant stack space. */
    public static <T> Pending<T> repeat(Supplier<Pending<Optional<T>>> round) {
        Promise<T> result = new Promise<>();
        repeatInto(result, round);
        return result;
    }

    /** Null if it has not come yet. */
    public abstract @Nullable T now();

    public final <R> Pending<R> then(Function<T, Pending<R>> next) {
        T done = now();
        if (done != null) {
            return next.apply(done);
        }
        Promise<R> result = new Promise<>();
        subscribe(value -> result.completeWith(() -> next.apply(value)), result::fail);
        return result;
    }

    /** The same value, or the handler's if this one fails. */
    public final Pending<T> recover(Function<Throwable, Pending<T>> handler) {
        Promise<T> result = new Promise<>();
        subscribe(result::complete, fault -> result.completeWith(() -> handler.apply(fault)));
        return result;
    }

    /** Runs the action if the value comes, and does nothing if it fails. */
    public final void whenDone(Consumer<T> action) {
        subscribe(action, fault -> {});
    }

    /** Calls one of the two, once. What it throws goes to whoever completes the value. */
    public void subscribe(Consumer<T> onValue, Consumer<Throwable> onFault) {
        onValue.accept(requireNonNull(now()));
    }

    private static <T> void repeatInto(Promise<T> result, Supplier<Pending<Optional<T>>> round) {
        Pending<Optional<T>> latest;
        Optional<T> ended;
        do {
            latest = round.get();
            ended = latest.now();
        } while (ended != null && !ended.isPresent());
        latest.subscribe(
                value -> {
                    try {
                        if (!value.isPresent()) {
                            repeatInto(result, round);
                        }
                    } catch (RuntimeException | Error fault) {
                        if (!result.fail(fault)) {
                            throw fault;
                        }
                    }
                    value.ifPresent(result::complete);
                },
                result::fail);
    }
}
