package dev.retrofuse.agent.guard;

import org.jspecify.annotations.Nullable;

/** Calls into the app: the protected method's body, or a fallback. What the app throws comes out unwrapped. */
public interface Invoker {
    @Nullable
    Object invoke(@Nullable Object self, @Nullable Object[] arguments) throws Throwable;

    /** A fallback that was chosen without regard to the call or its cause, and so serves the next one too. */
    interface ForAnyCall extends Invoker {}
}
