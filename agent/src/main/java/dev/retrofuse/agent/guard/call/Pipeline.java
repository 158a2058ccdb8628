package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import dev.retrofuse.agent.jvm.Log;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method's policies in order, with the breaker between those that wrap the call and those that wrap each attempt. */
public final class Pipeline implements Step<Call> {
    public final ProtectedMethod method;

    final Step<Attempt> attemptSteps;
    private final Step<Call> callSteps;
    private final List<Policy<?>> policies;

    /** Policies of one stage keep their order, outermost first. */
    @SuppressWarnings("unchecked") // A policy's stage has the type that it wraps.
    public Pipeline(ProtectedMethod method, List<Policy<?>> chosen) {
        this.method = method;
        this.policies = new ArrayList<>(chosen);
        policies.sort(Comparator.comparingInt(policy -> policy.stage().order));
        Step<Attempt> attempt = Attempt::invokeBody;
        Step<Call> call = this::runAttempt;
        for (int i = policies.size() - 1; i >= 0; i--) {
            Policy<?> policy = policies.get(i);
            if (policy.stage().wrapsCall) {
                call = new PolicyStep<>((Policy<Call>) policy, call);
            } else {
                attempt = new PolicyStep<>((Policy<Attempt>) policy, attempt);
            }
        }
        this.attemptSteps = attempt;
        this.callSteps = call;
    }

    public boolean allowsInline() {
        return method.adapter == null
                && !method.gate.breaker.queuesCalls()
                && policies.stream().allMatch(Policy::allowsInline);
    }

    /** Returns or throws what the caller of the protected method is to get. */
    public @Nullable Object call(Call call) throws Throwable {
        Frame frame = null;
        Outcome answer = null;
        Throwable toThrow = null;
        try {
            frame = Frame.enterAgent();
            Orphans.releaseAll();
            answer = method.adapter == null ? waitFor(call, call.run(this)) : method.adapter.present(call, this);
            if (answer.isValue()) {
                return answer.value();
            }
            toThrow = call.exceptionOf(answer);
        } catch (Throwable fault) {
            if (call.fault == null) {
                call.fault = fault;
            }
            Orphan orphan = call.orphan;
            synchronized (Orphan.LOCK) {
                if (!orphan.listed) {
                    orphan.listed = true;
                    orphan.next = Orphan.first;
                    Orphan.first = orphan;
                }
            }
            Log.fault("guarding a call", fault);
            Orphans.releaseAll();
        } finally {
            if (frame != null) {
                frame.running = false;
            }
        }
        if (toThrow != null) {
            throw toThrow;
        }
        return answerAfterFault(call);
    }

    @Override
    public Pending<Outcome> run(Call call) {
        return callSteps.run(call);
    }

    /** Whether a failure may yet be answered. */
    public boolean canRecover() {
        return policies.stream().anyMatch(policy -> policy.stage() == Stage.RECOVERY);
    }

    boolean allowsAssembly(Call call) {
        for (Policy<?> policy : policies) {
            if (!policy.allowsAssembly(call)) {
                return false;
            }
        }
        return true;
    }

    /** A blocking call's outcome is there already, unless a fault has left its body on a worker. */
    private static Outcome waitFor(Call call, Pending<Outcome> running) {
        if (running.now() == null) {
            Promise<Wakeup> ended = new Promise<>();
            running.subscribe(outcome -> ended.complete(Wakeup.SIGNALLED), thrown -> ended.complete(Wakeup.SIGNALLED));
            if (call.await(ended, Execution.FOREVER).now() == Wakeup.CANCELLED) {
                return Outcome.CALLER_GAVE_UP;
            }
        }
        return requireNonNull(running.now());
    }

    /** What the steps or the body gave, or the body gives now if it has not run and may. Otherwise the fault. */
    private static @Nullable Object answerAfterFault(Call call) throws Throwable {
        History history = call.history;
        if (call.ending != null && call.isBlocking() && call.ending.isValue()) {
            return call.ending.value();
        }
        if (history.bodyRan && history.bodyThrew != null) {
            throw history.bodyThrew;
        }
        if (history.bodyRan) {
            return history.bodyValue;
        }
        if (history.bodyStarted
                || history.refused
                || call.ending != null
                || call.fault instanceof VirtualMachineError) {
            throw requireNonNull(call.fault);
        }
        return call.invokeUnguarded();
    }

    private Pending<Outcome> runAttempt(Call call) {
        Outcome made = call.takeFirstOutcome();
        return made != null ? made : Attempt.ofBody(call).run(method.gate, attemptSteps);
    }
}
