package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.concurrent.Lease;

/** How one deadline stops a body that runs on its caller's thread. It is made on that thread. */
interface Interruption extends Lease {
    /** The body is about to run. */
    default void begin() {}

    /** The deadline has come. This runs on the timer. */
    void send();

    /**
     * After this, no interrupt of its own is set or will come. True if somebody else's came first; one that comes after
     * a deadline's cannot be told from it.
     */
    boolean withdraw();
}
