package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.status.FallbackCounts;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One entry of a fallback chain. */
public abstract class Fallback {
    final FallbackCounts counts;

    Fallback(FallbackCounts counts) {
        this.counts = counts;
    }

    /** Ends in {@link Outcome#SKIPPED} if the entry does not apply to this call. */
    abstract Pending answer(Call call, boolean first);

    /** A {@code value} entry. The supplier makes it fresh for each call. */
    public static Fallback value(FallbackCounts counts, Supplier<@Nullable Object> constant) {
        return new Fallback(counts) {
            @Override
            Pending answer(Call call, boolean first) {
                return Outcome.standIn(Outcome.Kind.SUCCESS, constant.get());
            }
        };
    }

    /** A {@code method} entry. The choice gives the overload for a call's cause, or null if none applies. */
    public static Fallback method(FallbackCounts counts, Breaker breaker, Function<Call, @Nullable Invoker> choice) {
        return new Fallback(counts) {
            @Override
            Pending answer(Call call, boolean first) {
                Invoker invoker = choice.apply(call);
                Guard guard = call.guard;
                if (first
                        && invoker instanceof Invoker.ForAnyCall
                        && guard.shortcut == null
                        && guard.isPlain()
                        && breaker.isBare()) {
                    guard.shortcut = new Shortcut(guard, breaker, invoker, counts);
                }
                return invoker == null
                        ? Outcome.SKIPPED
                        : new Attempt(call, false).runOn(breaker, attempt -> attempt.invoke(invoker));
            }
        };
    }
}
