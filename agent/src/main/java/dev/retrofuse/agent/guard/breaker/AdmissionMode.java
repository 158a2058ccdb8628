package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.StateMachine;
import org.jspecify.annotations.Nullable;

/** How an attempt asks to be admitted. */
public enum AdmissionMode {
    NORMAL,
    /** For work that can be done later or not at all: only if the breaker is closed and no limit is full. A refusal is not counted. */
    IF_FREE,
    /** For a request that has begun, and so can no longer be refused. */
    REGARDLESS,
    /** For one that has been counted already. */
    UNCOUNTED;

    /** Null if the state refuses the attempt. */
    @Nullable
    Permit ask(StateMachine machine) {
        if (this == NORMAL) {
            return machine.ask();
        }
        if (this == UNCOUNTED) {
            return Uncounted.PERMIT;
        }
        return this == REGARDLESS || machine.isClosed() ? machine.acquireRegardless() : null;
    }
}
