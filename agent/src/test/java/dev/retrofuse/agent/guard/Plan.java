package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.cache.LastGood;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.fallback.FallbackChain;
import dev.retrofuse.agent.guard.fallback.FallbackRequest;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.agent.status.FallbackCounts;
import dev.retrofuse.agent.status.RuleStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The rule that a test wants: what the linker would make of a config. */
final class Plan {
    final List<Policy<?>> policies = new ArrayList<>();
    final FallbackChain fallbacks = new FallbackChain();
    final RuleStatus rule = new RuleStatus("prices");
    OutcomeClassifier classifier = new OutcomeClassifier(null, null, null);
    AsyncAdapter adapter;
    Guard.KeyReader key;
    boolean observing;
    ThreadPool pool = ThreadPool.UNKNOWN;

    void add(Policy<?> policy) {
        policies.add(policy);
    }

    void fallback(FallbackCounts counts, Fallback entry) {
        fallbacks.add(entry, counts);
    }

    void lastGood(FallbackCounts counts, LastGood entry) {
        add(entry);
        fallback(counts, entry);
    }

    void fallback(FallbackCounts counts, Breaker breaker, Function<FallbackRequest, Invoker> choice) {
        fallback(counts, Fallback.method(new Gate(breaker, rule, false, false), choice));
    }
}
