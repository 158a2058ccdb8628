package dev.retrofuse.agent.guard;

/** A policy around a whole call, or around one attempt. Each wraps the next, and a rule gets only those that it sets. */
interface Step<T> {
    Pending run(T callOrAttempt);
}
