package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import java.util.Collections;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The subscriber's side of one subscription to a lazy result: its call, its demand, and the way to answer it. */
public final class Downstream {
    static final Attribute<Downstream> OF_CALL = new Attribute<>();

    final Sink sink;
    final boolean isStream;

    private final Subscriptions subscriptions;
    private final Call call;
    private final Thread subscriber = Thread.currentThread();

    // Sources take over from each other only before any item, so each is owed all that has been requested.
    private long requested;
    private @Nullable LongConsumer source;

    Downstream(Subscriptions subscriptions, Call call, Sink sink) {
        this.subscriptions = subscriptions;
        this.call = call;
        this.sink = sink;
        this.isStream = subscriptions.adapter instanceof LazyAdapter.Streaming;
        OF_CALL.set(call, this);
    }

    /** The context of the call's subscriber, if it has one and subscribed on another thread than this. */
    public static @Nullable Object contextLeftBehind(Call call) {
        Downstream downstream = OF_CALL.get(call);
        return downstream == null || downstream.subscriber.equals(Thread.currentThread())
                ? null
                : downstream.sink.context();
    }

    /** Runs the call. The subscriber must have been given the means to cancel by now. */
    public void start() {
        if (call.isNested()) {
            runUnguarded();
        } else {
            call.start(subscriptions.pipeline, this::deliver);
        }
    }

    public void request(long more) {
        if (more <= 0) {
            return;
        }
        LongConsumer current;
        synchronized (this) {
            requested = requested + more < 0 ? Long.MAX_VALUE : requested + more;
            current = source;
        }
        if (current != null) {
            current.accept(more);
        }
    }

    public void cancel() {
        call.cancel();
    }

    public boolean isCancelled() {
        return call.isCancelled();
    }

    /** Sends the demand, so far and from now on, to another source. */
    void switchTo(LongConsumer next) {
        long owed;
        synchronized (this) {
            source = next;
            owed = requested;
        }
        if (owed > 0) {
            next.accept(owed);
        }
    }

    private void deliver(Outcome outcome) {
        Object value = outcome.value();
        if (call.isCancelled()) {
            outcome.discard();
        } else if (!outcome.isValue() || outcome.isSynchronous()) {
            Throwable error = outcome.isValue() ? returnedNull() : call.exceptionOf(outcome);
            Exemption.asApp(() -> sink.fail(error));
        } else if (isStream && value != null) {
            Iterable<?> items = value instanceof Iterable ? (Iterable<?>) value : Collections.singleton(value);
            Exemption.asApp(() -> relay(((LazyAdapter.Streaming) subscriptions.adapter).streamOf(items)));
        } else {
            Exemption.asApp(() -> sink.complete(value));
        }
    }

    /** For a subscription that is inside a call of the same rule and key. */
    private void runUnguarded() {
        Object body = subscriptions.assembled();
        try {
            body = body != null ? body : call.invokeUnguarded();
        } catch (Throwable thrown) {
            sink.fail(thrown);
            return;
        }
        if (body == null) {
            sink.fail(returnedNull());
        } else {
            relay(body);
        }
    }

    private void relay(Object unjudged) {
        Upstream upstream = new Upstream.Relay(this);
        call.cancellation().onCancel(upstream::stop);
        subscriptions.adapter.subscribe(unjudged, upstream);
    }

    /** A subscriber cannot be handed the null that the body returned. */
    private static Throwable returnedNull() {
        return new NullPointerException("the protected method returned null rather than a publisher");
    }
}
