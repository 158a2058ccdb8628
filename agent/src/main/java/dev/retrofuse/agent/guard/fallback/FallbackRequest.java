package dev.retrofuse.agent.guard.fallback;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call that needs a fallback, and why. */
public final class FallbackRequest implements Supplier<@Nullable Throwable> {
    public final Call call;

    /** The protected object, or the real bean behind it. */
    public final @Nullable Object self;

    /** As the body would get them. */
    public final @Nullable Object[] arguments;

    final Outcome failure;
    private @Nullable Throwable cause;

    FallbackRequest(Call call, @Nullable Object self, @Nullable Object[] arguments, Outcome failure) {
        this.arguments = arguments;
        this.call = call;
        this.self = self;
        this.failure = failure;
    }

    public FallbackRequest on(@Nullable Object bean, @Nullable Object[] beansArguments) {
        return new FallbackRequest(call, bean, beansArguments, failure);
    }

    /** @param offered an attempt's arguments, which differ from its call's where it has a callback of its own */
    public @Nullable Object[] argumentsIn(@Nullable Object[] offered) {
        return offered == call.arguments ? arguments : offered;
    }

    /** Built on first use, since most fallbacks do not ask. */
    public Throwable cause() {
        if (cause == null) {
            cause = call.causeOf(failure);
        }
        return cause;
    }

    /** The cause, if a fallback has asked for it. */
    @Override
    public @Nullable Throwable get() {
        return cause;
    }
}
