package dev.retrofuse.agent.guard.auto;

/** What an auto breaker says to a new call. */
public enum Verdict {
    ADMIT,
    /** The dependency may have hung. A thread that waits here can be given back, and one that has gone in cannot. */
    WAIT,
    REFUSE
}
