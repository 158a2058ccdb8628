package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Decision;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.breaker.ReusableAdmission;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.RuleStatus;
import org.jspecify.annotations.Nullable;

/**
 * The inline path: a call is admitted, its body runs where it stands, and it succeeds, all with nothing allocated. A
 * call that is refused or ends in any other way is promoted into the {@link Pipeline}, with its first attempt made.
 *
 * <p>What stays the same from one call to the next is not written again, which saves the write barriers.
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
public final class InlineFrame extends Frame {
    static final ThreadLocal<InlineFrame> OUTERMOST = new ThreadLocal<InlineFrame>() {
        @Override
        protected InlineFrame initialValue() {
            return new InlineFrame(null);
        }
    };

    private @Nullable InlineRoute route;
    private @Nullable CallScope own;

    /** Kept to be logged at the end of the call, since what it says may be that there is no stack for that now. */
    private @Nullable Throwable fault;

    /**
     * The collector tends to copy what a frame refers to right behind it. Other threads read that, and every call writes
     * the frame, so on one cache line their calls would cost three times as much.
     */
    private long p1, p2, p3, p4, p5, p6, p7, p8;

    InlineFrame(@Nullable Frame outer) {
        super(outer);
    }

    /** Null if the thread is already inside a call of this rule and key. */
    public @Nullable Activation start(InlineRoute way, @Nullable String key) {
        Gate gate = way.gate;
        CallScope enclosing = enclosingScope();
        if (CallScope.contains(enclosing, gate.rule, key)) {
            return null;
        }
        CallScope mine = scopeFor(gate.rule, key, enclosing);
        if (route != way) {
            route = way;
        }
        if (scope != mine) {
            scope = mine;
        }
        if (reinvoking != null) {
            reinvoking = null;
        }
        holdsLease = true;
        agentAtWork = true;
        running = true;
        try {
            skipsBody = mine.admit(gate, AdmissionMode.NORMAL, false) != Decision.ADMITTED;
        } catch (Throwable thrown) {
            fault = thrown;
            skipsBody = false;
            scope = enclosing;
        }
        agentAtWork = false;
        return this;
    }

    @Override
    public boolean trySucceed() {
        agentAtWork = true;
        return !skipsBody && !requireNonNull(route).readsResults && succeeds(null);
    }

    @Override
    public @Nullable Object finish(
            @Nullable Object self, @Nullable Object[] arguments, @Nullable Object result, @Nullable Throwable thrown)
            throws Throwable {
        agentAtWork = true;
        Pipeline pipeline;
        Call call;
        try {
            pipeline = requireNonNull(route).pipelines.apply(self);
            CallScope ended = requireNonNull(own);
            boolean returned = !skipsBody && thrown == null;
            String whyBad = returned ? pipeline.method.classifier.whyBad(ended, self, arguments, result) : null;
            if (returned && succeeds(whyBad)) {
                return UNTOUCHED;
            }
            if (fault != null) {
                throw fault;
            }
            scope = ended.outer;
            call = new Call(pipeline.method, self, arguments, ended.key, ended.outer);
            promote(call, result, whyBad, thrown);
        } catch (Throwable agents) {
            fault = null;
            Log.fault("guarding a call", agents);
            if (skipsBody) {
                throw agents;
            }
            return UNTOUCHED;
        }
        return pipeline.call(call);
    }

    private boolean succeeds(@Nullable String whyBad) {
        try {
            if (fault == null && OutcomeClassifier.isSuccess(whyBad, true)) {
                requireNonNull(own).admission.succeeded();
                holdsLease = false;
            }
        } catch (Throwable thrown) {
            fault = thrown;
        }
        return !holdsLease;
    }

    private void promote(Call call, @Nullable Object result, @Nullable String whyBad, @Nullable Throwable thrown) {
        Attempt first = new Attempt(call, requireNonNull(own), null);
        if (skipsBody) {
            // A call that is to wait starts afresh in the pipeline, which can.
            if (!first.admission().isDelayed()) {
                call.resumeWith(first.refused());
            }
        } else {
            call.history.bodyValue = result;
            call.history.bodyThrew = thrown;
            call.history.bodyRan = true;
            call.resumeWith(first.settle(thrown != null ? first.threw(thrown) : first.returned(result, whyBad)));
        }
        // Nothing is left unless settling met a fault.
        first.release();
        holdsLease = false;
    }

    private CallScope scopeFor(RuleStatus rule, @Nullable String key, @Nullable CallScope enclosing) {
        CallScope mine = own;
        // A lease that is still held has been made an orphan.
        if (mine == null || holdsLease || !mine.admission.isReusable()) {
            mine = new CallScope(new ReusableAdmission());
            orphan = new Orphan(mine.admission);
            own = mine;
            holdsLease = false;
            fault = null;
        }
        if (mine.rule != rule) {
            mine.rule = rule;
        }
        if (mine.outer != enclosing) {
            mine.outer = enclosing;
        }
        if (key != null || mine.key != null) {
            mine.key = key;
        }
        return mine;
    }
}
