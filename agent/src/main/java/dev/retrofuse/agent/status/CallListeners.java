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
    private volatile @Nullable Supplier<@Nullable Object> spans;

    public void add(CallListener listener) {
        listeners.add(listener);
    }

    public void remove(CallListener listener) {
        listeners.remove(listener);
    }

    /** @param currentSpan null if nothing traces calls */
    public void traceWith(@Nullable Supplier<@Nullable Object> currentSpan) {
        spans = currentSpan;
    }

    /** The span that is current on this thread, if calls are traced and there is one. */
    public @Nullable Object callersSpan() {
        Supplier<@Nullable Object> current = spans;
        try {
            return current == null ? null : current.get();
        } catch (RuntimeException | Error fault) {
            Log.fault("finding the current span", fault);
            return null;
        }
    }

    public void tell(Supplier<CallEvent> event) {
        tellEach(listener -> listener.onEvent(event.get()));
    }

    void tell(Transition transition) {
        tellEach(listener -> listener.onTransition(transition));
    }

    private void tellEach(Consumer<CallListener> message) {
        for (CallListener listener : listeners) {
            try {
                if (listener.isListening()) {
                    message.accept(listener);
                }
            } catch (RuntimeException | Error fault) {
                Log.fault("telling a listener of a call", fault);
            }
        }
    }
}
