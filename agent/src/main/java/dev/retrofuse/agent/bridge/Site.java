package dev.retrofuse.agent.bridge;

import org.jspecify.annotations.Nullable;

/** The agent's side of one woven method. Null from either method means: run the body, and do not report back. */
public abstract class Site {
    protected Site() {}

    /** Starts a call without boxing anything, or returns {@link Activation#NEEDS_ARGUMENTS}. */
    public abstract @Nullable Activation enter();

    /** @param self null in a static method */
    public abstract @Nullable Activation enter(@Nullable Object self, @Nullable Object[] arguments);
}
