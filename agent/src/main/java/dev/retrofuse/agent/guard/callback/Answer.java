package dev.retrofuse.agent.guard.callback;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What a callback is told in the end: a value, or else an error. A cancellation is a {@link CancellationException}. */
public final class Answer {
    public final @Nullable Object value;
    public final @Nullable Throwable error;

    public Answer(@Nullable Object value, @Nullable Throwable error) {
        this.value = value;
        this.error = error;
    }
}
