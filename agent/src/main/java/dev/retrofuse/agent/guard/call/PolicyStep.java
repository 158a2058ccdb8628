package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.jvm.Log;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Runs one policy, and goes on without it if it meets a fault. */
final class PolicyStep<T extends Execution> implements Step<T> {
    private final Policy<T> policy;
    private final Step<T> next;
    private final String description;

    PolicyStep(Policy<T> policy, Step<T> next) {
        this.policy = policy;
        this.next = next;
        String name = policy.getClass().getName();
        this.description = "applying " + name.substring(name.lastIndexOf('.') + 1);
    }

    @Override
    public Pending<Outcome> run(T subject) {
        Next<T> inner = new Next<>(next);
        try {
            Pending<Outcome> result = policy.apply(subject, inner);
            return result.now() != null ? result : result.recover(fault -> skip(subject, inner, fault));
        } catch (RuntimeException | Error fault) {
            return skip(subject, inner, fault);
        }
    }

    private Pending<Outcome> skip(T subject, Next<T> inner, Throwable fault) {
        boolean unused = inner.revoke();
        Log.fault(description, fault);
        Pending<Outcome> latest = unused ? next.run(subject) : inner.latest;
        if (latest != null) {
            return latest;
        }
        // The steps within have started and given nothing, and to start them again might run the body twice.
        if (fault instanceof Error) {
            throw (Error) fault;
        }
        throw (RuntimeException) fault;
    }

    /** Notes what the policy did with the rest of the pipeline, which it may have handed to another thread. */
    private static final class Next<T> implements Step<T> {
        private static final int UNUSED = 0;
        private static final int USED = 1;
        private static final int REVOKED = 2;

        @SuppressWarnings("rawtypes")
        private static final AtomicIntegerFieldUpdater<Next> STATE =
                AtomicIntegerFieldUpdater.newUpdater(Next.class, "state");

        private final Step<T> step;
        private volatile int state;

        @Nullable
        Pending<Outcome> latest;

        Next(Step<T> step) {
            this.step = step;
        }

        @Override
        public Pending<Outcome> run(T subject) {
            if (!STATE.compareAndSet(this, UNUSED, USED) && state == REVOKED) {
                return Outcome.CALLER_GAVE_UP;
            }
            latest = step.run(subject);
            return latest;
        }

        /** True if it has never run. */
        boolean revoke() {
            return STATE.getAndSet(this, REVOKED) == UNUSED;
        }
    }
}
