package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.status.FallbackCounts;
import dev.retrofuse.internal.Permit;
import org.jspecify.annotations.Nullable;

/**
 * What nearly every call does during an outage: a plain rule's breaker is open, and its first fallback, a method that
 * does not ask for the cause, answers. This does just that, with none of the objects that the general path needs, and
 * joins that path as soon as anything else happens.
 */
final class Shortcut {
    private final Guard guard;
    private final Binding.Plain onOwnBreaker;
    private final Invoker method;
    private final FallbackCounts counts;

    Shortcut(Guard guard, Breaker breaker, Invoker method, FallbackCounts counts) {
        this.guard = guard;
        this.onOwnBreaker = new Binding.Plain(null, guard.rule, null, breaker);
        this.method = method;
        this.counts = counts;
    }

    /** @param rejected the thread's only running frame */
    @Nullable
    Object answer(Frame rejected, @Nullable Object self, @Nullable Object[] arguments) throws Throwable {
        Permit permit = onOwnBreaker.machine.tryAcquire();
        if (permit == null) {
            return goOn(new Call(guard, self, arguments, null, null), onOwnBreaker.breaker.gate.whileOpen);
        }
        Frame frame = rejected.inner().startPlain(onOwnBreaker, permit);
        Object value = null;
        Throwable thrown = null;
        try {
            value = method.invoke(self, arguments);
        } catch (Throwable e) {
            thrown = e;
        }
        frame.running = false;
        if (thrown == null && frame.trySucceed()) {
            counts.answered.increment();
            return value;
        }
        Attempt attempt = new Attempt(new Call(guard, self, arguments, null, null), false);
        attempt.hold(onOwnBreaker.breaker, frame.permit());
        return goOn(attempt.call, attempt.settle(thrown == null ? attempt.returned(value) : attempt.threw(thrown)));
    }

    private @Nullable Object goOn(Call call, Outcome ofFirstEntry) throws Throwable {
        call.refusal = guard.breaker.gate.whileOpen;
        call.firstFallback = ofFirstEntry;
        return guard.answer(call);
    }
}
