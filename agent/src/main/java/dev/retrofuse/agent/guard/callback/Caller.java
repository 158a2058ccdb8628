package dev.retrofuse.agent.guard.callback;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.concurrent.Pending;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The app's side of one call: its callback and its future, which get one answer, from the library or from the agent. */
final class Caller {
    /** Set while this thread tells a callback of an answer that came before the method returned. */
    private static final ThreadLocal<Boolean> ANSWERING_AT_ONCE = new ThreadLocal<>();

    /** Null where the library allows that. */
    final @Nullable Object callback;

    volatile boolean bodyReturned;
    volatile @Nullable Object bodysFuture;

    private final Call call;
    private final CallbackType type;

    /** The attempt's proxy whose calls reach the callback, or this object once the agent has answered. */
    private final AtomicReference<@Nullable Object> answeredBy = new AtomicReference<>();

    private volatile @Nullable CompletableFuture<@Nullable Object> future;

    Caller(Call call, CallbackType type) {
        this.call = call;
        this.type = type;
        this.callback = call.arguments[type.position()];
    }

    /** True if the callback is this proxy's to answer, and nobody else's from now on. */
    boolean claim(CallbackProxy proxy) {
        return answeredBy.compareAndSet(null, proxy) || answeredBy.get() == proxy;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback's own stage has nothing to tell.
    CompletableFuture<?> ownFuture() {
        CompletableFuture<@Nullable Object> own = new CompletableFuture<>();
        future = own;
        own.handle((value, error) -> {
            if (own.isCancelled()) {
                call.cancel();
            }
            return null;
        });
        return own;
    }

    /**
     * Answers on the caller's thread, as a library does what it can refuse at once: whoever flushes a Kafka producer counts
     * on that. But a callback that sends again when it is refused would overflow the stack, so the second goes to a worker.
     */
    void answerAtOnce(Outcome outcome) {
        if (ANSWERING_AT_ONCE.get() != null) {
            call.onWorker(Pending.of(outcome)).whenDone(this::answer);
            return;
        }
        ANSWERING_AT_ONCE.set(true);
        try {
            answer(outcome);
        } finally {
            ANSWERING_AT_ONCE.remove();
        }
    }

    void answer(Outcome outcome) {
        boolean tellsCallback = answeredBy.compareAndSet(null, this) && callback != null;
        CompletableFuture<@Nullable Object> own = future;
        if (!tellsCallback && own == null) {
            return;
        }
        Throwable error = outcome.isValue()
                ? null
                : outcome == Outcome.CALLER_GAVE_UP ? new CancellationException() : call.exceptionOf(outcome);
        Exemption.asApp(() -> {
            if (tellsCallback) {
                tell(new Answer(outcome.value(), error));
            }
            if (own != null && error != null) {
                own.completeExceptionally(error);
            } else if (own != null) {
                own.complete(outcome.value());
            }
        });
    }

    /** The library is not there to catch what the callback throws, and it is no fault of the agent. */
    private void tell(Answer answer) {
        try {
            type.tell(answer, call.self, call.arguments);
        } catch (Throwable thrown) {
            call.method.gate.rule.warning("callback: the app's callback for " + call.method.woven + " threw "
                    + thrown.getClass().getName());
        }
    }
}
