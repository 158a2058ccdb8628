package dev.retrofuse.agent.guard.call;

/** Hears of events on the thread that is carrying the call, so it must be quick. No rule applies to what it calls. */
public interface CallListener {
    void onEvent(CallEvent event);
}
