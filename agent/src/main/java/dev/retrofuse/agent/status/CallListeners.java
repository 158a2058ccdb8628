package dev.retrofuse.agent.status;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Transition;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An agent's listeners. While none is listening, no event is built. */
public final class CallListeners {
    private final List<CallListener> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Supplier<@Nullable CallListener> spans;

    public void add(CallListener listener) {
        listeners.add(listener);
    }

    /** @param currentSpan null if nothing traces calls */
    public void traceWith(@Nullable Supplier<@Nullable CallListener> currentSpan) {
        spans = currentSpan;
    }

    /** What records events on the span that is current on this thread, if calls are traced and there is one. */
    public @Nullable CallListener callersSpan() {
        Supplier<@Nullable CallListener> current = spans;
        try {
            return current == null ? null : current.get();
        } catch (RuntimeException | Error fault) {
            Log.fault("finding the current span", fault);
            return null;
        }
    }

    /** @param span from {@link #callersSpan} */
    public void tell(Supplier<CallEvent> event, @Nullable CallListener span) {
        Consumer<CallListener> message = listener -> listener.onEvent(event.get());
        if (span != null) {
            tell(span, message);
        }
        for (CallListener listener : listeners) {
            tell(listener, message);
        }
    }

    void tell(Transition transition) {
        for (CallListener listener : listeners) {
            tell(listener, each -> each.onTransition(transition));
        }
    }

    private static void tell(CallListener listener, Consumer<CallListener> message) {
        try {
            if (listener.isListening()) {
                message.accept(listener);
            }
        } catch (RuntimeException | Error fault) {
            Log.fault("telling a listener of a call", fault);
        }
    }
}
