package dev.retrofuse.agent.link;

import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.link.method.CallbackParameter;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.Conditions;
import org.jspecify.annotations.Nullable;

/** Links the calls that a rule leaves alone: its {@code unless} and its {@code long-poll}. */
final class ExemptCalls {
    private ExemptCalls() {}

    /** How many of the leading arguments its conditions read. A method with a callback is given them all anyway. */
    static int argumentsRead(Target target) {
        return Math.max(Condition.argumentsReadBy(target.spec.unless), Condition.argumentsReadBy(target.spec.longPoll));
    }

    /** Null if there are none. */
    static Guard.@Nullable CallTest link(Target target, Breaker breaker) {
        RuleSpec spec = target.spec;
        CallbackParameter callback = target.returned.callback;
        // With neither a callback nor a future, nobody could be told of a rejection.
        int onlyWayToAnswer = callback != null && target.returned.raw == void.class ? callback.position : -1;
        if (spec.unless.isEmpty() && spec.longPoll.isEmpty() && onlyWayToAnswer < 0) {
            return null;
        }
        Conditions unless = new Conditions(spec.unless, "unless", target, null);
        Conditions longPoll = new Conditions(spec.longPoll, "long-poll", target, null);
        return (self, arguments) -> (onlyWayToAnswer >= 0 && arguments[onlyWayToAnswer] == null)
                || unless.match(self, arguments, null) != null
                || ((spec.timeout != null || breaker.judgesByTime()) && longPoll.match(self, arguments, null) != null);
    }
}
