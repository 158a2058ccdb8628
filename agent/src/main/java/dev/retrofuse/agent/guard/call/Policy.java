package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.concurrent.Pending;

/**
 * One thing that a rule does around a {@link Call}, or around each {@link Attempt}.
 *
 * <p>A policy needs no care for its own faults. If it throws, the call goes on as if the rule did not have it, and
 * {@code next} is not run a second time. Whatever it must give back, it first hands to {@link Execution#hold}.
 */
public interface Policy<T extends Execution> {
    Stage<T> stage();

    /** It blocks only through {@link Execution#await}, and so serves blocking and async methods alike. */
    Pending<Outcome> apply(T callOrAttempt, Step<T> next);

    /** True if it has nothing to do before the first attempt, or when that succeeds. */
    default boolean allowsInline() {
        return false;
    }

    /** Asked just before the body would run as an {@link Assembly}, ahead of this policy. False makes the body wait. */
    default boolean allowsAssembly(Call call) {
        return true;
    }
}
