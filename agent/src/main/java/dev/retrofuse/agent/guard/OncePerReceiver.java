package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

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
final class OncePerReceiver {
    /** One table for all rules, since a request spans several methods and may span a reload. */
    private static final Map<Identity, Progress> REQUESTS = new ConcurrentHashMap<>();

    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    private OncePerReceiver() {}

    static Step<Call> around(Step<Call> guarded, boolean setsUp) {
        return call -> {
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
                return call.guard.runUnguarded(call);
            }
            request.taken = true;
            request.reachedBody = false;
            call.admitted = request.admitted;
            Invoker body = call.body;
            call.body = (self, arguments) -> {
                request.reachedBody = true;
                return body.invoke(self, arguments);
            };
            return guarded.run(call).then(outcome -> {
                if (setsUp && outcome.kind == Outcome.Kind.SUCCESS && call.admitted) {
                    request.admitted = true;
                    request.taken = false;
                } else if (!outcome.isValue() && (!request.reachedBody || outcome.thrown() == null)) {
                    request.imposed = outcome;
                }
                boolean failedToSetUp = setsUp && outcome.kind == Outcome.Kind.FAILURE && request.imposed == null;
                request.neverBegan = !request.admitted && (failedToSetUp || outcome.kind == Outcome.Kind.REJECTED);
                return outcome;
            });
        };
    }

    private static Progress progressOf(Call call) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            REQUESTS.remove(gone);
        }
        return REQUESTS.computeIfAbsent(new Identity(requireNonNull(call.self), call.rule), first -> new Progress());
    }

    private static final class Progress {
        /** Some call has the request's permit, or has settled it. */
        volatile boolean taken;

        volatile boolean admitted;
        volatile boolean neverBegan;
        volatile boolean reachedBody;
        volatile @Nullable Outcome imposed;
    }

    /** A receiver under one rule, held weakly and compared without running its {@code equals}. */
    private static final class Identity extends WeakReference<Object> {
        private final Rule rule;
        private final int hash;

        Identity(Object receiver, Rule rule) {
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
