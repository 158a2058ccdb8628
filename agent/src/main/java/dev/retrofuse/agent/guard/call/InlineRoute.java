package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.Gate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that the inline path needs to know of a method's rule. Idle frames keep it, so it holds nothing of the app. */
public final class InlineRoute {
    public final Gate gate;

    /** The gate's, kept at hand. */
    final Breaker breaker;

    final boolean readsResults;

    /** Whether it reads them, and needs no argument for that. */
    final boolean judgesResultAlone;

    /** Finds the pipeline again by the call's receiver. */
    final Function<@Nullable Object, Pipeline> pipelines;

    public InlineRoute(ProtectedMethod method, Function<@Nullable Object, Pipeline> pipelines) {
        this.gate = method.gate;
        this.breaker = gate.breaker;
        this.readsResults = method.classifier.readsResults();
        this.judgesResultAlone = readsResults && !method.classifier.resultTestReadsArguments;
        this.pipelines = pipelines;
    }
}
