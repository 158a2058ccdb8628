package dev.retrofuse.agent.link;

import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.guard.callback.CallbackAdapter;
import dev.retrofuse.agent.guard.dispatch.ProxyLayer;
import dev.retrofuse.agent.link.method.CallbackParameter;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.outcome.CallbackMethods;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.proxy.Placement;
import org.jspecify.annotations.Nullable;

/** Links a method that answers through a {@code callback}. */
final class Callbacks {
    private Callbacks() {}

    /** @throws LinkException if the rule cannot guard the method safely */
    static CallbackAdapter adapter(CallbackParameter callback, Target target) {
        RuleSpec spec = target.spec;
        CallbackMethods methods = new CallbackMethods(callback, target);
        boolean hasOtherAnswers = spec.retry != null || spec.hedge != null || !spec.fallbacks.isEmpty();
        if (!methods.canBeHeldBack() && (hasOtherAnswers || spec.idempotency != null)) {
            throw new LinkException(
                    "callback: " + target.woven + " runs unprotected, since it uses what its callback"
                            + " returns, so no other answer can take the place of its own; remove retry, hedge, fallbacks and idempotency");
        }
        CallbackAdapter adapter = new CallbackAdapter(methods, target.returned.raw != void.class);
        adapter.replacesAnswers = spec.mode != Mode.OBSERVE && (hasOtherAnswers || spec.timeout != null);
        adapter.holdsAnswers = adapter.replacesAnswers && methods.canBeHeldBack();
        return adapter;
    }

    /** The rule runs at the bean, inside all its interceptors, since they would pass on the app's own callback. */
    static @Nullable ProxyLayer layer(Placement placement, Target target) {
        if (placement.standsForBean(target.method.owner, target.subject)) {
            return (guard, proxy) -> ProxyLayer.PASS;
        }
        if (placement.layer(target.method.owner) != null) {
            throw new LinkException("callback: " + target.woven + " runs unprotected, since the app's interceptors do"
                    + " its work; protect the method that they call");
        }
        return null;
    }
}
