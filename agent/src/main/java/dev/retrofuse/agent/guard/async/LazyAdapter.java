package dev.retrofuse.agent.guard.async;

import dev.retrofuse.agent.guard.call.Assembly;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;

/**
 * A type that does its work once for each subscriber. Each subscription is a call of its own, so a source that nobody
 * subscribes to holds nothing. A subclass only translates between its library and {@link Downstream} and {@link Upstream}.
 */
public abstract class LazyAdapter implements AsyncAdapter {
    private final Class<?> sourceType;

    /** @param sourceType what the body returns, or a fallback that gives no plain value */
    protected LazyAdapter(Class<?> sourceType) {
        this.sourceType = sourceType;
    }

    /** An object of the declared type that opens a {@link Downstream} for each subscriber. */
    protected abstract Object guarded(Subscriptions subscriptions);

    /** Subscribes to a source, and passes its signals to the upstream. */
    protected abstract void subscribe(Object source, Upstream upstream);

    @Override
    public final Outcome present(Call call, Pipeline pipeline) {
        Assembly assembly = Assembly.of(call, pipeline);
        if (assembly != null && assembly.outcome.value() == null) {
            Outcome ran = assembly.outcome;
            if (!(ran.callsForFallback() && pipeline.canRecover())) {
                return ran;
            }
        }
        return Outcome.of(Outcome.Kind.SUCCESS, guarded(new Subscriptions(this, call, pipeline, assembly)));
    }

    @Override
    public final boolean follow(Object returned, Attempt attempt) {
        if (!sourceType.isInstance(returned)) {
            return false;
        }
        Downstream downstream = Downstream.OF_CALL.require(attempt.call);
        Upstream upstream = this instanceof Streaming
                ? new Upstream.OfStream(downstream, attempt)
                : new Upstream.OfValue(downstream, attempt);
        attempt.cancellation().onCancel(upstream::stop);
        attempt.source().inside(() -> subscribe(returned, upstream));
        return true;
    }

    /** An adapter whose type gives any number of items. It is judged by how it ends, and its items pass straight through. */
    public interface Streaming {
        /** A source of a fallback's items, which gives them at the pace that the subscriber sets. */
        Object streamOf(Iterable<?> items);
    }
}
