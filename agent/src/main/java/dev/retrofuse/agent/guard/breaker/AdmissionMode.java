package dev.retrofuse.agent.guard.breaker;

/** How an attempt asks to be admitted. */
public enum AdmissionMode {
    NORMAL,
    /** For work that can be done later or not at all: only if the breaker is closed and no limit is full. A refusal is not counted. */
    IF_FREE,
    /** For a request that has begun, and so can no longer be refused. */
    REGARDLESS,
    /** For one that has been counted already. */
    UNCOUNTED
}
