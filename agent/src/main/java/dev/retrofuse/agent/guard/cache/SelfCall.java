package dev.retrofuse.agent.guard.cache;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.status.WovenMethod;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a call that waits for an idempotency key is itself part of the run that holds the key, as when a
 * method retries by calling itself from a continuation or on an executor. Neither would ever end. On the same thread the
 * call's scope shows that, but nothing carries a scope onto the app's own threads.
 */
final class SelfCall {
    private final Call call;
    private @Nullable Throwable stack = new Throwable();

    /** Must be made on the caller's thread. */
    SelfCall(Call call) {
        this.call = call;
    }

    boolean holdsUp(Call leader) {
        StackTraceElement[] frames = stack == null ? new StackTraceElement[0] : stack.getStackTrace();
        stack = null;
        AsyncAdapter adapter = call.method.adapter;
        return comesFromOwnLambda(frames) || (adapter != null && adapter.waitsFor(leader, call));
    }

    /** Whether a lambda that is written inside the method made the call, with no other call's result in between. */
    private boolean comesFromOwnLambda(StackTraceElement[] frames) {
        WovenMethod method = call.method.woven;
        boolean pastEntry = false;
        for (StackTraceElement frame : frames) {
            String name = frame.getMethodName();
            if (pastEntry && frame.getClassName().startsWith("dev.retrofuse.agent.")) {
                return false;
            }
            // As javac, Kotlin and Scala name them.
            if (pastEntry
                    && method.className.startsWith(frame.getClassName())
                    && (name.startsWith("lambda$" + method.name + "$")
                            || name.startsWith(method.name + "$lambda")
                            || name.startsWith("$anonfun$" + method.name + "$"))) {
                return true;
            }
            pastEntry |= name.equals(method.name) && frame.getClassName().equals(method.className);
        }
        return false;
    }
}
