package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.breaker.KeyLength;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.agent.status.CallListener;
import dev.retrofuse.agent.status.CallListeners;
import dev.retrofuse.agent.status.WovenMethod;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the kernel needs of one method, as its rule has been linked to it for one class of receiver. */
public final class ProtectedMethod {
    public final WovenMethod woven;
    public final Gate gate;
    public final Scheduler scheduler;

    /** Calls the woven method again, and no override of it. */
    final Invoker body;

    final OwnExceptions exceptions;
    final CallListeners listeners;

    // The linker sets these before the first call, where the rule has them.
    public OutcomeClassifier classifier = new OutcomeClassifier(null, null, null);
    public AccessDenials denials = new AccessDenials(new AtomicBoolean(), denial -> {});

    /** Null for a blocking method. */
    public @Nullable AsyncAdapter adapter;

    public ProtectedMethod(
            WovenMethod woven,
            Gate gate,
            Invoker body,
            OwnExceptions exceptions,
            Scheduler scheduler,
            CallListeners listeners) {
        this.woven = woven;
        this.gate = gate;
        this.body = body;
        this.exceptions = exceptions;
        this.scheduler = scheduler;
        this.listeners = listeners;
    }

    /** @param span that of an async call's caller; a blocking call's is still the current one */
    void report(CallEvent.Kind kind, Object detail, @Nullable String key, @Nullable CallListener span) {
        gate.rule.count(kind);
        listeners.tell(() -> event(kind, detail, key), adapter == null ? listeners.callersSpan() : span);
    }

    private CallEvent event(CallEvent.Kind kind, Object detail, @Nullable String key) {
        String shown = key == null ? null : KeyLength.shown(key);
        return new CallEvent(gate.rule.name(), gate.nameFor(shown), shown, kind, detail);
    }
}
