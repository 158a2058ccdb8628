package dev.retrofuse.agent.guard.call;

import org.jspecify.annotations.Nullable;

/** Takes the place of the app's callback for one attempt of a method that answers through an argument. */
public interface AttemptCallback {
    /** The call's arguments, with this in place of the app's callback. */
    @Nullable
    Object[] arguments();

    /** Notes what the body or fallback returned, which may be a future for the same answer. */
    void returned(@Nullable Object value);
}
