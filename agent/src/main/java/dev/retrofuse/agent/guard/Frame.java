package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Permit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One level in a thread's stack of guarded calls. Frames are reused, so a plain healthy call allocates nothing.
 *
 * <p>The running frames are always the outermost ones. A running frame is a plain call ({@code mark} is null), a call
 * or attempt of any other kind ({@code mark} says which), or the agent's own work. A light call is a plain one whose
 * permit is still with the {@link Stopwatch}. An idle frame keeps its last plain rule and permit,
 * which saves the next call two write barriers; neither refers to the app.
 */
public abstract class Frame extends Activation {
    private static final ThreadLocal<Frame> OUTERMOST = new ThreadLocal<Frame>() {
        @Override
        protected Frame initialValue() {
            return new Padded(null);
        }
    };

    private final @Nullable Frame outer;
    private @Nullable Frame inner;
    private Binding.@Nullable Plain plain;
    private @Nullable Permit permit;
    private @Nullable Mark mark;
    private @Nullable Stopwatch stopwatch;
    private boolean agentAtWork;

    /** The method that a step is about to call again, to reach its body. */
    private @Nullable WovenMethod reinvoking;

    private Frame(@Nullable Frame outer) {
        this.outer = outer;
    }

    static Frame outermost() {
        return OUTERMOST.get();
    }

    static Frame firstFree() {
        Frame frame = outermost();
        while (frame.running) {
            frame = frame.inner();
        }
        return frame;
    }

    /** Puts the thread inside the mark until {@link #leave}. */
    static Frame enter(Mark mark, @Nullable WovenMethod reinvoking) {
        Frame frame = firstFree();
        frame.agentAtWork = false;
        frame.mark = mark;
        frame.reinvoking = reinvoking;
        frame.running = true;
        return frame;
    }

    /** Runs the work as if the thread were not inside the mark, if that is the innermost. */
    static void suspend(Mark mark, Runnable work) {
        Frame innermost = firstFree().outer;
        if (innermost == null || innermost.mark != mark) {
            work.run();
            return;
        }
        innermost.running = false;
        try {
            work.run();
        } finally {
            enter(mark, null);
        }
    }

    /** The attempt that this thread is running, or else the call. */
    static Mark innermostMarkOr(Call call) {
        Frame innermost = firstFree().outer;
        Mark mark = innermost == null ? null : innermost.mark;
        return mark != null && mark.outer == call ? mark : call;
    }

    boolean isOutermost() {
        return outer == null;
    }

    void leave() {
        mark = null;
        reinvoking = null;
    }

    Frame inner() {
        if (inner == null) {
            inner = new Padded(this);
        }
        return inner;
    }

    /** Whether a new plain call has to take this running one into account. */
    boolean involves(Rule rule, Breaker breaker) {
        if (agentAtWork || reinvoking != null) {
            return true;
        }
        return mark != null
                ? mark.involves(rule, breaker)
                : plain != null && (plain.rule == rule || plain.breaker == breaker);
    }

    boolean isPlainCallOf(Rule rule) {
        return !agentAtWork && mark == null && plain != null && plain.rule == rule;
    }

    /** Whether a call that would take this free frame is the agent's own, or the re-invocation that it announced. */
    boolean letsThrough(WovenMethod method) {
        if (outer != null && outer.reinvoking == method) {
            outer.reinvoking = null;
            return true;
        }
        return outer != null && outer.agentAtWork;
    }

    /** The calls that this frame is inside, innermost first, with their permits made ready for sharing. */
    @Nullable
    Mark outerMarks() {
        if (outer == null || outer.agentAtWork) {
            return null;
        }
        if (outer.mark != null) {
            outer.mark.makeShareable();
            return outer.mark;
        }
        outer.takeOverFromStopwatch(false);
        Binding.Plain call = requireNonNull(outer.plain);
        Mark plainCall = new Mark(call.rule, call.key, outer.outerMarks());
        plainCall.hold(call.breaker, outer.permit);
        plainCall.makeShareable();
        outer.permit = plainCall.permit;
        return plainCall;
    }

    void startAgentWork() {
        agentAtWork = true;
        running = true;
    }

    /** @param granted null if the call is rejected */
    Frame startPlain(Binding.Plain call, @Nullable Permit granted) {
        if (plain != call) {
            plain = call;
        }
        if (permit != granted) {
            permit = granted;
        }
        mark = null;
        agentAtWork = false;
        skipsBody = granted == null;
        running = true;
        return this;
    }

    /** Only the outermost call can be light, since any other may have to share a permit. */
    boolean tryStartLight(Binding.Plain call, Guard guard, @Nullable String key) {
        if (outer != null) {
            return false;
        }
        if (stopwatch == null) {
            stopwatch = new Stopwatch();
        }
        if (!stopwatch.tryStart(guard, key)) {
            return false;
        }
        startPlain(call, null);
        skipsBody = false;
        return true;
    }

    /** Whether a call on this frame would only repeat the light one around it, as a bean's repeats its proxy's. */
    boolean repeatsLightCall(Rule rule, @Nullable String key) {
        return outer != null
                && outer.isPlainCallOf(rule)
                && outer.isLight()
                && Objects.equals(requireNonNull(outer.stopwatch).key(), key);
    }

    void start(Call call) {
        Attempt inPlace = call.guard.startInPlace(call);
        mark = inPlace != null ? inPlace : call;
        skipsBody = inPlace == null;
        agentAtWork = false;
    }

    @Override
    public boolean trySucceed() {
        Permit held = permit;
        if (mark != null || Thread.currentThread().isInterrupted()) {
            return false;
        }
        if (held == null) {
            return isLight() && requireNonNull(stopwatch).trySucceed();
        }
        held.succeeded();
        return true;
    }

    @Override
    public @Nullable Object finish(
            @Nullable Object self, @Nullable Object[] arguments, @Nullable Object result, @Nullable Throwable thrown)
            throws Throwable {
        try {
            Mark current = mark;
            if (current == null && skipsBody) {
                return answerRejected(self, arguments);
            }
            if (current == null) {
                try {
                    takeOverFromStopwatch(true);
                    current = resumePlain(guardOfPlainCall(self), self, arguments);
                } catch (Throwable fault) {
                    Log.fault("ending a call", fault);
                    return UNTOUCHED;
                }
            }
            if (current instanceof Attempt) {
                Attempt attempt = (Attempt) current;
                return attempt.call.guard.finishInPlace(attempt, result, thrown);
            }
            return ((Call) current).guard.answer((Call) current);
        } finally {
            mark = null;
        }
    }

    /** A nested call may have replaced the one that the frame started with by a shared one. */
    @Nullable
    Permit permit() {
        return permit;
    }

    /** Of a plain call. */
    private boolean isLight() {
        return permit == null && !skipsBody;
    }

    /** Makes a light call an ordinary plain one, on its key's breaker. */
    private void takeOverFromStopwatch(boolean ending) {
        if (isLight()) {
            Stopwatch watch = requireNonNull(stopwatch);
            Binding.Plain call = requireNonNull(plain);
            plain = new Binding.Plain(call.binding, call.rule, watch.key(), watch.breaker());
            permit = watch.admission(ending);
        }
    }

    private Guard guardOfPlainCall(@Nullable Object self) {
        agentAtWork = true;
        Guard guard = requireNonNull(requireNonNull(plain).binding).guardFor(self);
        agentAtWork = false;
        return requireNonNull(guard, "a plain rule covers every receiver");
    }

    private @Nullable Object answerRejected(@Nullable Object self, @Nullable Object[] arguments) throws Throwable {
        Guard guard = guardOfPlainCall(self);
        Shortcut shortcut = guard.shortcut;
        return shortcut != null && outer == null && !guard.deniesInBody()
                ? shortcut.answer(this, self, arguments)
                : guard.answer((Call) resumePlain(guard, self, arguments));
    }

    private Mark resumePlain(Guard guard, @Nullable Object self, @Nullable Object[] arguments) {
        Binding.Plain known = requireNonNull(plain);
        mark = known.resume(new Call(guard, self, arguments, known.key, outerMarks()), permit);
        return mark;
    }

    /**
     * The collector tends to copy what a frame refers to right behind it. Other threads read that, and every call writes
     * the frame, so on one cache line their calls would cost three times as much. A subclass's fields come last.
     */
    @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
    private static final class Padded extends Frame {
        private long p1, p2, p3, p4, p5, p6, p7, p8;

        Padded(@Nullable Frame outer) {
            super(outer);
        }
    }
}
