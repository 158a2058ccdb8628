package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.status.WovenMethod;
import org.jspecify.annotations.Nullable;

/**
 * One level in a thread's stack of what it is inside: the app's code within some call, or the agent's own work, to which
 * no rule applies. The running frames are always the outermost ones. Frames are reused, and an idle one refers to
 * nothing of the app.
 *
 * <p>A frame is left by clearing {@link #running}, never by a call, which a full stack could refuse.
 */
public abstract class Frame extends Activation {
    private final @Nullable Frame outer;
    private @Nullable InlineFrame inner;

    boolean agentAtWork;

    @Nullable
    CallScope scope;

    /** The method that the pipeline is about to call again, to reach its body. */
    @Nullable
    WovenMethod reinvoking;

    Frame(@Nullable Frame outer) {
        this.outer = outer;
    }

    public static InlineFrame firstFree() {
        InlineFrame frame = InlineFrame.OUTERMOST.get();
        while (frame.running) {
            frame = ((Frame) frame).inner();
        }
        return frame;
    }

    static Frame enterAgent() {
        Frame frame = firstFree();
        frame.startAgentWork();
        return frame;
    }

    static Frame enterApp(@Nullable CallScope scope, @Nullable WovenMethod reinvoking) {
        Frame frame = firstFree();
        frame.agentAtWork = false;
        frame.scope = scope;
        frame.reinvoking = reinvoking;
        frame.running = true;
        return frame;
    }

    /** Whether the innermost thing that this thread is inside is the agent's own work. */
    static boolean isInAgent() {
        Frame innermost = ((Frame) firstFree()).outer;
        return innermost != null && innermost.agentAtWork;
    }

    /** The calls that this thread is inside. */
    public static @Nullable CallScope currentScope() {
        return firstFree().enclosingScope();
    }

    /** The same, as they were before the thread entered this scope, if that is the innermost. */
    static @Nullable CallScope currentScopeOutside(CallScope left) {
        Frame frame = ((Frame) firstFree()).outer;
        while (frame != null && frame.scope == left) {
            frame = frame.outer;
        }
        return frame == null ? null : frame.scope;
    }

    public final void startAgentWork() {
        CallScope enclosing = enclosingScope();
        if (scope != enclosing) {
            scope = enclosing;
        }
        agentAtWork = true;
        running = true;
    }

    public final boolean isOutermost() {
        return outer == null;
    }

    public final @Nullable CallScope enclosingScope() {
        return outer == null ? null : outer.scope;
    }

    /** Whether a call that would take this free frame is the agent's own, or the re-invocation that it announced. */
    public final boolean skipsRule(WovenMethod method) {
        if (outer == null) {
            return false;
        }
        if (outer.reinvoking == method) {
            outer.reinvoking = null;
            return true;
        }
        return outer.agentAtWork;
    }

    private InlineFrame inner() {
        if (inner == null) {
            inner = new InlineFrame(this);
        }
        return inner;
    }
}
