package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.breaker.Admission;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.Decision;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.status.RuleStatus;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says that code runs inside an attempt of some rule and key. Scopes form a chain, innermost first, which follows a call
 * onto workers and into subscriptions. It is how one call counts once. It holds nothing of the app.
 */
public final class CallScope {
    final Admission admission;

    // Not final, since a thread reuses one scope for its inline calls until its admission is shared.
    @Nullable
    RuleStatus rule;

    @Nullable
    String key;

    @Nullable
    CallScope outer;

    private boolean coversInnerCalls;

    CallScope(Admission admission) {
        this.admission = admission;
    }

    /** Whether the chain has a call of this rule and key, so that another goes straight to the body. */
    static boolean contains(@Nullable CallScope chain, RuleStatus rule, @Nullable String key) {
        for (CallScope scope = chain; scope != null; scope = scope.outer) {
            if (scope.rule == rule && Objects.equals(scope.key, key)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the chain has a call of this rule that every call inside it is part of, so that no key need be read. */
    public static boolean coversAnyKey(@Nullable CallScope chain, RuleStatus rule) {
        for (CallScope scope = chain; scope != null; scope = scope.outer) {
            if (scope.rule == rule && scope.coversInnerCalls) {
                return true;
            }
        }
        return false;
    }

    /** Makes the chain fit to be kept, and to be used from other threads. */
    static @Nullable CallScope shared(@Nullable CallScope chain) {
        for (CallScope scope = chain; scope != null; scope = scope.outer) {
            scope.admission.share();
        }
        return chain;
    }

    /** Shares the permit of an outer call on the same breaker, or else asks that breaker. */
    Decision admit(Gate gate, AdmissionMode mode, boolean mayQueue) {
        coversInnerCalls = gate.coversInnerCalls;
        if (mode == AdmissionMode.UNCOUNTED || gate.cleansUp) {
            // Its key is to get no breaker for a call that nothing will count.
            return admission.acquire(gate, gate.breaker, AdmissionMode.UNCOUNTED, false);
        }
        Breaker breaker = gate.breakerFor(key);
        for (CallScope scope = outer; scope != null; scope = scope.outer) {
            if (scope.admission.isOn(breaker) && admission.join(scope.admission)) {
                return Decision.ADMITTED;
            }
        }
        return admission.acquire(gate, breaker, mode, mayQueue);
    }
}
