package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.concurrent.Pending;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One family of async return types: how to hand a call to its caller, and how to follow what the app's code returns. */
public interface AsyncAdapter {
    /**
     * Arranges for the call to pass through the pipeline, and for its outcome to reach the caller.
     *
     * @return what the protected method is to return or throw now
     */
    Outcome present(Call call, Pipeline pipeline);

    /**
     * Reports the end of what the body or a fallback returned to {@link Attempt#source}, and passes the attempt's cancellation on.
     *
     * @return false if it is a plain value, as a fallback's may be
     */
    boolean follow(Object returned, Attempt attempt);

    /** Null unless the answer comes through an argument. {@link #follow} then gets this, and not what was returned. */
    default @Nullable AttemptCallback callbackFor(Attempt attempt) {
        return null;
    }

    /** Runs the app's code with whatever context its library carries from the caller to other threads. */
    default Pending<Outcome> inContext(Call call, Supplier<Pending<Outcome>> work) {
        return work.get();
    }

    /** Whether it can be seen that the first call's source will not end before the second call has. */
    default boolean waitsFor(Call first, Call second) {
        return false;
    }

    /** What the body returns or throws, with no policy and no count. */
    static Outcome unguarded(Call call) {
        try {
            return Outcome.of(Outcome.Kind.SUCCESS, call.invokeUnguarded());
        } catch (Throwable apps) {
            return Outcome.threw(Outcome.Kind.IGNORED, apps);
        }
    }
}
