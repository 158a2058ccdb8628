package dev.retrofuse.agent.guard.cache;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.fallback.FallbackRequest;
import org.jspecify.annotations.Nullable;

/** The {@code last-good} fallback. As a policy it remembers the body's successful results, and as a fallback serves them. */
public final class LastGood implements Policy<Call>, Fallback {
    private final CacheKey key;
    private final ResultCache cache;

    public LastGood(CacheKey key, ResultCache cache) {
        this.key = key;
        this.cache = cache;
    }

    @Override
    public Stage<Call> stage() {
        return Stage.RESULT;
    }

    @Override
    public boolean allowsAssembly(Call call) {
        key.of(call);
        return true;
    }

    @Override
    public Pending<Outcome> apply(Call call, Step<Call> next) {
        EntryKey entry = key.of(call);
        return next.run(call).then(outcome -> {
            if (entry != null && outcome.kind == Outcome.Kind.SUCCESS) {
                cache.offer(call, entry, outcome);
            }
            return outcome;
        });
    }

    @Override
    public @Nullable Pending<Outcome> answer(FallbackRequest request) {
        EntryKey entry = key.of(request.call);
        return entry == null || !request.call.allowsCaches() ? null : cache.get(entry);
    }
}
