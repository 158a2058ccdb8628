package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Transition;

/** Hears of events at once, on the thread that causes them, so it must be quick. No rule applies to what it calls. */
public interface CallListener {
    void onEvent(CallEvent event);

    default void onTransition(Transition transition) {}

    default boolean isListening() {
        return true;
    }
}
