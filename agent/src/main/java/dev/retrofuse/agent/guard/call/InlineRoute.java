package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.breaker.Gate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that the inline path needs to know of a method's rule. Idle frames keep it, so it holds nothing of the app. */
public final class InlineRoute {
    public final Gate gate;
    final boolean readsResults;

    /** Finds the pipeline again by the call's receiver. */
    final Function<@Nullable Object, Pipeline> pipelines;

    public InlineRoute(ProtectedMethod method, Function<@Nullable Object, Pipeline> pipelines) {
        this.gate = method.gate;
        this.readsResults = method.classifier.readsResults();
        this.pipelines = pipelines;
    }
}
