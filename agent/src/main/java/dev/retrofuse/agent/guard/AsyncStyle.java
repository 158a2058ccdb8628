package dev.retrofuse.agent.guard;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One kind of async return type: how to hand a call to its caller, and how to follow what the app's code returns. */
public interface AsyncStyle {
    /** Returns what the protected method is to return, having arranged for {@link Call#run} and its outcome. */
    @Nullable
    Object present(Call call) throws Throwable;

    /** The outcome of what the body or a fallback returned, which for a fallback may be a plain value. */
    Pending follow(Object returned, Attempt attempt);

    /** Runs the app's code with whatever context its library carries from the caller to other threads. */
    default Pending inContext(Call call, Supplier<Pending> work) {
        return work.get();
    }
}
