package dev.retrofuse.agent.guard.concurrent;

/** Why a wait ended. */
public enum Wakeup {
    /** What was waited for may have happened. */
    SIGNALLED,
    TIME_UP,
    /** The caller's thread was interrupted, or it cancelled. */
    CANCELLED
}
