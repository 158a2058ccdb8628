package dev.retrofuse.agent.guard.dispatch;

import dev.retrofuse.agent.bridge.Activation;
import org.jspecify.annotations.Nullable;

/** A framework's proxy in front of a bean, which decides where among its interceptors a rule runs. */
public interface ProxyLayer {
    /** Leave the call alone: the next proxy, or the bean itself, guards it. */
    Activation PASS = new Activation() {};

    /**
     * Returns {@link #PASS}; or null to guard the proxy's method like any other; or a {@link Detour} that leads
     * to {@link Guard#call}.
     */
    @Nullable
    Activation enter(Guard guard, Object proxy) throws Throwable;
}
