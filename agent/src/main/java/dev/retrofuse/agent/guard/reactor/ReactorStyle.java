package dev.retrofuse.agent.guard.reactor;

import dev.retrofuse.agent.guard.AsyncStyle;
import dev.retrofuse.agent.guard.Call;
import dev.retrofuse.agent.guard.Mark;
import dev.retrofuse.agent.guard.Outcome;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Makes each subscription a call of its own. The body runs on subscription, so an open breaker keeps it from running,
 * and a publisher that nobody subscribes to holds nothing. In observe mode it runs at once, as it would without us.
 */
abstract class ReactorStyle implements AsyncStyle {
    /** A publisher of this style's type that starts {@link #subscription} for each subscriber. */
    abstract Publisher<?> guarded(Call call, @Nullable Publisher<?> assembled);

    @Override
    public final @Nullable Object present(Call call) throws Throwable {
        if (!call.isObserved()) {
            return guarded(call, null);
        }
        Publisher<?> assembled;
        try {
            assembled = (Publisher<?>) call.invokeBody();
        } catch (Throwable thrown) {
            call.replay((self, arguments) -> {
                        throw thrown;
                    })
                    .run();
            throw thrown;
        }
        return assembled == null ? null : guarded(call, assembled);
    }

    static Call subscription(Call assembly, @Nullable Publisher<?> assembled, ContextView context) {
        Call call = assembly.forSubscription(context.getOrDefault(Mark.class, null));
        return assembled == null ? call : call.replay((self, arguments) -> assembled);
    }

    /** For a subscription that is inside a call of the same rule and key. */
    static Publisher<?> unguarded(Call call) {
        try {
            Publisher<?> body = (Publisher<?>) call.invokeBody();
            return body == null ? Mono.error(returnedNull()) : body;
        } catch (Throwable thrown) {
            return Mono.error(thrown);
        }
    }

    /** The error to signal; null for a value. A subscriber cannot be handed the null that the body returned. */
    static @Nullable Throwable errorOf(Call call, Outcome outcome) {
        return !outcome.isValue() ? call.exceptionOf(outcome) : outcome.isBare() ? returnedNull() : null;
    }

    private static Throwable returnedNull() {
        return new NullPointerException("the protected method returned null rather than a publisher");
    }
}
