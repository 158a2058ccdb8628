package dev.retrofuse.agent.guard.request;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.status.RuleStatus;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * {@code once-per: this}: the receiver is one request, and all the calls on it count as one.
 *
 * <ul>
 *   <li>Only its first call can be refused. After a set-up method, part of the request may have reached the server.
 *   <li>Once it has an outcome, its calls go straight to the body, which has its own memory of how the request went.
 *   <li>An ending that the body knows nothing of, such as a rejection, is given again to each later call.
 *   <li>If it was rejected or failed before it began, calling a set-up method again is a new try.
 * </ul>
 *
 * <p>No permit is held between calls, so a request that the app drops halfway leaves nothing behind.
 */
public final class OncePerReceiver implements Policy<Call> {
    /** One table for all rules, since a request spans several methods and may span a reload. */
    private static final Map<Identity, Progress> REQUESTS = new ConcurrentHashMap<>();

    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    private final boolean setsUp;

    public OncePerReceiver(boolean setsUp) {
        this.setsUp = setsUp;
    }

    @Override
    public Stage<Call> stage() {
        return Stage.SHARING;
    }

    @Override
    public boolean allowsAssembly(Call call) {
        return false;
    }

    @Override
    public Pending<Outcome> apply(Call call, Step<Call> next) {
        Progress request = progressOf(call);
        if (setsUp && request.neverBegan) {
            request.imposed = null;
            request.taken = false;
        }
        Outcome imposed = request.imposed;
        if (imposed != null) {
            return imposed;
        }
        request.neverBegan = false;
        if (request.taken) {
            call.admitNextAttempt(AdmissionMode.UNCOUNTED);
            return Attempt.ofBody(call).run(call.method.gate, Attempt::invokeBody);
        }
        request.taken = true;
        call.admitNextAttempt(request.admitted ? AdmissionMode.REGARDLESS : AdmissionMode.NORMAL);
        return next.run(call).then(outcome -> note(request, call, outcome));
    }

    private Outcome note(Progress request, Call call, Outcome outcome) {
        if (outcome.kind == Outcome.Kind.SUCCESS && Boolean.TRUE.equals(SetUp.LET_IN.get(call))) {
            request.admitted = true;
            request.taken = false;
        } else if (!outcome.isValue() && (!call.hasStartedBody() || outcome.thrown() == null)) {
            request.imposed = outcome;
        }
        boolean failedToSetUp = setsUp && outcome.kind == Outcome.Kind.FAILURE && request.imposed == null;
        request.neverBegan = !request.admitted && (failedToSetUp || outcome.kind == Outcome.Kind.REJECTED);
        return outcome;
    }

    private static Progress progressOf(Call call) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            REQUESTS.remove(gone);
        }
        return REQUESTS.computeIfAbsent(
                new Identity(requireNonNull(call.self), call.method.gate.rule), first -> new Progress());
    }

    private static final class Progress {
        /** Some call has the request's permit, or has settled it. */
        volatile boolean taken;

        volatile boolean admitted;
        volatile boolean neverBegan;
        volatile @Nullable Outcome imposed;
    }

    /** A receiver under one rule, held weakly and compared without running its {@code equals}. */
    private static final class Identity extends WeakReference<Object> {
        private final RuleStatus rule;
        private final int hash;

        Identity(Object receiver, RuleStatus rule) {
            super(receiver, COLLECTED);
            this.rule = rule;
            this.hash = System.identityHashCode(receiver);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object receiver = get();
            return other == this
                    || (other instanceof Identity
                            && receiver != null
                            && ((Identity) other).get() == receiver
                            && ((Identity) other).rule == rule);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
