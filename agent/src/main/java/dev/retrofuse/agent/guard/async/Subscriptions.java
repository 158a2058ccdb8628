package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.guard.call.Assembly;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Frame;
import dev.retrofuse.agent.guard.call.Pipeline;
import org.jspecify.annotations.Nullable;

/** What the subscriptions to one lazy result have in common. */
public final class Subscriptions {
    final LazyAdapter adapter;
    final Pipeline pipeline;
    private final Call original;
    private final @Nullable Assembly assembly;

    Subscriptions(LazyAdapter adapter, Call original, Pipeline pipeline, @Nullable Assembly assembly) {
        this.adapter = adapter;
        this.original = original;
        this.pipeline = pipeline;
        this.assembly = assembly;
    }

    /** What the body returned, if it has run. */
    public @Nullable Object assembled() {
        return assembly == null ? null : assembly.outcome.value();
    }

    /** A subscription that is inside the calls that this thread is inside. */
    public Downstream open(Sink sink) {
        return open(sink, null);
    }

    /** @param carried the calls that it is inside, if the library has carried those from another thread */
    public Downstream open(Sink sink, @Nullable CallScope carried) {
        Call call = original.again(carried != null ? carried : Frame.currentScope());
        if (assembly != null) {
            assembly.prepare(call);
        }
        return new Downstream(this, call, sink);
    }
}
