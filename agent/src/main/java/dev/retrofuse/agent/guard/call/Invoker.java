package dev.retrofuse.agent.guard.call;

import org.jspecify.annotations.Nullable;

/** Calls into the app: the protected method's body, or a fallback. What the app throws comes out unwrapped. */
public interface Invoker {
    @Nullable
    Object invoke(@Nullable Object self, @Nullable Object[] arguments) throws Throwable;
}
