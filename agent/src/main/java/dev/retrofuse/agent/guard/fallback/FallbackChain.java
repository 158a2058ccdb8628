package dev.retrofuse.agent.guard.fallback;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.agent.status.FallbackCounts;
import java.util.ArrayList;
import java.util.List;

/** Tries a rule's fallbacks in order, once the body's attempts are over. If none answers, it picks what the caller gets. */
public final class FallbackChain implements Policy<Call> {
    private final List<Fallback> entries = new ArrayList<>();
    private final List<FallbackCounts> counts = new ArrayList<>();

    public FallbackChain() {}

    public void add(Fallback entry, FallbackCounts itsCounts) {
        entries.add(entry);
        counts.add(itsCounts);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    @Override
    public Stage<Call> stage() {
        return Stage.RECOVERY;
    }

    @Override
    public boolean allowsInline() {
        return true;
    }

    @Override
    public Pending<Outcome> apply(Call call, Step<Call> next) {
        return next.run(call)
                .then(outcome -> outcome.callsForFallback()
                        ? tryFrom(0, new FallbackRequest(call, call.self, call.arguments, outcome))
                        : outcome);
    }

    private Pending<Outcome> tryFrom(int index, FallbackRequest request) {
        Call call = request.call;
        if (index == entries.size() || call.isPastRecovery() || !call.allowsStandIns()) {
            return call.history.leastBad(request.failure);
        }
        Pending<Outcome> answer;
        try {
            answer = entries.get(index).answer(request);
        } catch (RuntimeException | Error fault) {
            Log.fault("trying a fallback", fault);
            answer = null;
        }
        return answer == null ? skip(index, request) : answer.then(outcome -> after(index, request, outcome));
    }

    private Pending<Outcome> skip(int index, FallbackRequest request) {
        counts.get(index).skipped.increment();
        return tryFrom(index + 1, request);
    }

    private Pending<Outcome> after(int index, FallbackRequest request, Outcome outcome) {
        if (outcome.kind == Outcome.Kind.REJECTED) {
            return skip(index, request);
        }
        FallbackCounts entry = counts.get(index);
        (outcome.isValue() ? entry.answered : entry.failed).increment();
        if (outcome.callsForFallback()) {
            return tryFrom(index + 1, request);
        }
        if (outcome.isValue()) {
            request.call.report(CallEvent.Kind.FELL_BACK, entry.label);
        }
        request.call.history.discardLastRun();
        return outcome;
    }
}
