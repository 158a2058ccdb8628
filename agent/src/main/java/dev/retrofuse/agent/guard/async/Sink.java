package dev.retrofuse.agent.guard.async;

import org.jspecify.annotations.Nullable;

/** The app's subscriber. After a fault of the agent it may be told twice how the call ended, and must pass on only the first. */
public interface Sink {
    /** An item of a stream. A source of one value gives it to {@link #complete}. */
    default void next(Object item) {}

    /** @param value null for a stream, and for a source of one value that has none */
    void complete(@Nullable Object value);

    void fail(Throwable error);

    /** A value or an item that the subscriber will not get. */
    default void discard(Object unused) {}

    /** What the library passes from a subscriber to its source. */
    default @Nullable Object context() {
        return null;
    }
}
