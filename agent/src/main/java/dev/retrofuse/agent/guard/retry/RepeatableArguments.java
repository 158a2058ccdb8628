package dev.retrofuse.agent.guard.retry;

import dev.retrofuse.agent.guard.call.Call;

/** Knows whether an attempt has used up an argument, such as a stream, so that another would not send the same. */
public interface RepeatableArguments {
    /** It may be called more than once for a call, and the first time counts. */
    void beforeFirstAttempt(Call call);

    boolean areUnused(Call call);

    /** Whether two attempts can have them at the same time. */
    boolean canBeShared(Call call);
}
