package dev.retrofuse.agent.bridge;

import org.jspecify.annotations.Nullable;

/** The agent's side of one woven method. Null from any method means: run the body, and do not report back. */
public abstract class Site {
    protected Site() {}

    /** Starts a call without boxing anything, or returns {@link Activation#NEEDS_LEADING_ARGUMENTS}. */
    public abstract @Nullable Activation enter();

    /** Starts it without an array, or returns {@link Activation#NEEDS_ARGUMENTS}. What the method lacks is null. */
    public abstract @Nullable Activation enter(
            @Nullable Object self, @Nullable Object first, @Nullable Object second, @Nullable Object third);

    /** @param self null in a static method */
    public abstract @Nullable Activation enter(@Nullable Object self, @Nullable Object[] arguments);
}
