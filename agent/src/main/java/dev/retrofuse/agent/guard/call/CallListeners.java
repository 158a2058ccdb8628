package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.breaker.KeyLength;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Credentials;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An agent's listeners. While there are none, an event costs one read and is never built. */
public final class CallListeners {
    private final List<CallListener> listeners = new CopyOnWriteArrayList<>();

    public void add(CallListener listener) {
        listeners.add(listener);
    }

    void tell(Call call, String kind, Object detail) {
        if (listeners.isEmpty()) {
            return;
        }
        for (CallListener listener : listeners) {
            try {
                String key = call.key == null ? null : KeyLength.limit(Credentials.hide(call.key));
                listener.onEvent(new CallEvent(call.method.gate.rule.name(), key, kind, detail.toString()));
            } catch (RuntimeException | Error fault) {
                Log.fault("telling a listener of a call", fault);
            }
        }
    }
}
