package dev.retrofuse.agent.guard.call;

/** Where a policy stands in the pipeline, outermost first. The type says whether it wraps a call or each attempt. */
@SuppressWarnings("UnusedTypeParameter") // It ties a policy's stage to what the policy wraps.
public final class Stage<T> {
    /** May answer from another call. */
    public static final Stage<Call> SHARING = new Stage<>(0, true);

    /** Answers when the body could not. */
    public static final Stage<Call> RECOVERY = new Stage<>(1, true);

    /** Sees what the body gave in the end. */
    public static final Stage<Call> RESULT = new Stage<>(2, true);

    /** Makes attempts one after another. */
    public static final Stage<Call> SEQUENCE = new Stage<>(3, true);

    /** Makes attempts side by side. */
    public static final Stage<Call> PARALLEL = new Stage<>(4, true);

    /** Sees an admitted attempt's outcome just before it is counted. */
    public static final Stage<Attempt> COUNTING = new Stage<>(5, false);

    /** Bounds an attempt's time. */
    public static final Stage<Attempt> DEADLINE = new Stage<>(6, false);

    /** Stands in for the body, or next to it. */
    public static final Stage<Attempt> BODY = new Stage<>(7, false);

    final int order;
    final boolean wrapsCall;

    private Stage(int order, boolean wrapsCall) {
        this.order = order;
        this.wrapsCall = wrapsCall;
    }
}
