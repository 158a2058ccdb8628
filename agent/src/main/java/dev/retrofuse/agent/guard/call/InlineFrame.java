package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.agent.guard.breaker.Admission;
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
    public static final int LEADING_ARGUMENTS = 3;

    private static final Object[] NO_ARGUMENTS = {};

    static final ThreadLocal<InlineFrame> OUTERMOST = new ThreadLocal<InlineFrame>() {
        @Override
        protected InlineFrame initialValue() {
            return new InlineFrame(null);
        }
    };

    /** Stands in for an array of the arguments while a call's key is read. Whoever borrows it empties it. */
    public final @Nullable Object[] leading = new Object[LEADING_ARGUMENTS];

    private @Nullable InlineRoute route;

    /** The route, if a call on it without a key would set this frame up exactly as the last call did. */
    private @Nullable InlineRoute repeats;

    private @Nullable CallScope own;

    /** That of {@link #own}, kept at hand: each load on the way to it is a tenth of a healthy call. */
    private @Nullable Admission admission;

    /** Whether the result has been judged. Its getters are the app's code, and must run only once. */
    private boolean judged;

    private @Nullable String whyBad;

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

    /** Fills in only as many as are wanted, since each costs a write barrier. */
    public @Nullable Object[] lend(
            int wanted, @Nullable Object first, @Nullable Object second, @Nullable Object third) {
        if (wanted > 0) {
            leading[0] = first;
        }
        if (wanted > 1) {
            leading[1] = second;
            leading[2] = third;
        }
        return leading;
    }

    /** Null if the thread is already inside a call of this rule and key. */
    public @Nullable Activation start(InlineRoute way, @Nullable String key) {
        // Most calls find all as the thread's last call left it, and then there is nothing to work out.
        if (key == null
                && repeats == way
                && scope == own
                && !holdsLease
                && requireNonNull(admission).holdsAgain(way.breaker)) {
            holdsLease = true;
            agentAtWork = false;
            running = true;
            return this;
        }
        return startAfresh(way, key);
    }

    private @Nullable Activation startAfresh(InlineRoute way, @Nullable String key) {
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
        InlineRoute repeatable = key == null && isOutermost() && !way.readsResults ? way : null;
        if (repeats != repeatable) {
            repeats = repeatable;
        }
        judged = false;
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
    public boolean trySucceed(@Nullable Object self, @Nullable Object result) {
        try {
            InlineRoute way = requireNonNull(route);
            return !skipsBody
                    && way.judgesResultAlone
                    && succeeds(judge(way.pipelines.apply(self), self, NO_ARGUMENTS, result));
        } catch (Throwable thrown) {
            fault = thrown;
            return false;
        }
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
            String flaw = returned ? judge(pipeline, self, arguments, result) : null;
            if (returned && succeeds(flaw)) {
                return UNTOUCHED;
            }
            if (fault != null) {
                throw fault;
            }
            scope = ended.outer;
            call = new Call(pipeline.method, self, arguments, ended.key, ended.outer);
            promote(call, result, flaw, thrown);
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

    /** The result's getters run as the app's code, and inside this call. */
    private @Nullable String judge(
            Pipeline pipeline, @Nullable Object self, @Nullable Object[] arguments, @Nullable Object result) {
        if (!judged) {
            agentAtWork = false;
            try {
                whyBad = pipeline.method.classifier.whyBad(self, arguments, result);
            } finally {
                agentAtWork = true;
            }
            judged = true;
        }
        return whyBad;
    }

    private boolean succeeds(@Nullable String flaw) {
        try {
            if (fault == null && OutcomeClassifier.isSuccess(flaw, true)) {
                requireNonNull(admission).succeeded();
                holdsLease = false;
            }
        } catch (Throwable thrown) {
            fault = thrown;
        }
        return !holdsLease;
    }

    private void promote(Call call, @Nullable Object result, @Nullable String flaw, @Nullable Throwable thrown) {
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
            call.resumeWith(first.settle(thrown != null ? first.threw(thrown) : first.returned(result, flaw)));
        }
        // Nothing is left unless settling met a fault.
        first.release();
        holdsLease = false;
    }

    private CallScope scopeFor(RuleStatus rule, @Nullable String key, @Nullable CallScope enclosing) {
        CallScope mine = own;
        // A lease that is still held has been made an orphan.
        if (mine == null || holdsLease || !requireNonNull(admission).isReusable()) {
            mine = new CallScope(new ReusableAdmission());
            orphan = new Orphan(mine.admission);
            own = mine;
            admission = mine.admission;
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
