package dev.retrofuse.agent.guard.concurrent;

/** What a call holds and must give back: a permit, a slot, a deadline, an idempotency key. */
public interface Lease {
    /** It can be called again, also after it has thrown and on another thread, and gives nothing back twice. */
    void release();
}
