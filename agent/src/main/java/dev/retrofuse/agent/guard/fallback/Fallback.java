package dev.retrofuse.agent.guard.fallback;

import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.concurrent.Pending;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One entry of a fallback chain. */
public interface Fallback {
    /** Null if the entry does not apply to this call. */
    @Nullable
    Pending<Outcome> answer(FallbackRequest request);

    /** A {@code value} entry. The supplier makes it afresh for each call. */
    static Fallback value(Supplier<@Nullable Object> constant) {
        return request -> Outcome.of(Outcome.Kind.SUCCESS, constant.get());
    }

    /** A {@code method} entry, on a breaker of its own. The choice gives the overload to call, or null if none applies. */
    static Fallback method(Gate gate, Function<FallbackRequest, @Nullable Invoker> choice) {
        return request -> {
            Invoker invoker = choice.apply(request);
            return invoker == null
                    ? null
                    : Attempt.ofFallback(request.call, request).run(gate, attempt -> attempt.invoke(invoker));
        };
    }
}
