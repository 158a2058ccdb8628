package dev.retrofuse.agent.guard;

import java.util.regex.Pattern;

/** The ways in which {@link FaultInjectionTest} makes a step of the kernel fail. */
enum Fault {
    /** A call that a policy makes throws, once. */
    BUG(false),
    STACK_OVERFLOW(false),
    /** From that step on the thread can make no call at all, not even to clean up, until it is back in the app. */
    FULL_STACK(true),
    OUT_OF_MEMORY(false),
    /** The same for allocation. */
    FULL_HEAP(true);

    private static final String POLICY = "(cache|fallback|hedge|inject|retry|timeout)\\.";

    /** They throw nothing of their own. Most only lead to further steps, which get their turn. */
    private static final String HARMLESS = POLICY
            + "|new |java.lang.Runnable.run|call.Call.resume$|concurrent.Promise.complete"
            + "|java.lang.Thread.currentThread|java.util.concurrent.atomic";

    private static final Pattern POLICYS_CALL = Pattern.compile("^" + POLICY + "\\S+ (?!" + HARMLESS + ")");

    /**
     * The first frames of the callback in which a future or publisher reports its end. If the stack is full there, the
     * report is lost, as it is if the library cannot enter the callback at all.
     */
    private static final Pattern CALLBACK_ENTRY = Pattern.compile(
            "^(async\\.\\S+(lambda.(whenDone|reportingTo)|hookOn|\\.on(Item|Complete|Error))|call\\.AsyncSource\\.(gave|failed|ended))");

    final boolean lasts;

    Fault(boolean lasts) {
        this.lasts = lasts;
    }

    /** @param step the method and line, a space, and what is called or allocated there */
    boolean canStrike(String step, boolean allocates) {
        return switch (this) {
            case BUG -> POLICYS_CALL.matcher(step).find();
            case STACK_OVERFLOW, FULL_STACK -> !CALLBACK_ENTRY.matcher(step).find();
            case OUT_OF_MEMORY, FULL_HEAP -> allocates;
        };
    }

    /** The agent's own threads start with an empty stack, and so do not run out of it. */
    boolean strikesAgentsThreads() {
        return this != STACK_OVERFLOW && this != FULL_STACK;
    }

    void raise() {
        if (this == BUG) {
            throw new Bug();
        }
        throw strikesAgentsThreads() ? new OutOfMemoryError("injected") : new StackOverflowError("injected");
    }

    static final class Bug extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
