package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.agent.status.FallbackCounts;
import java.util.List;

/** Tries a rule's fallbacks in order, once the primary's permit has settled. */
final class Fallbacks {
    private final Fallback[] entries;

    Fallbacks(List<Fallback> entries) {
        this.entries = entries.toArray(new Fallback[0]);
    }

    Step<Call> around(Step<Call> primary) {
        return call -> primary.run(call).then(outcome -> recover(call, outcome));
    }

    Pending recover(Call call, Outcome primary) {
        if (!primary.callsForFallback()) {
            return primary;
        }
        call.startFallbacks(primary);
        return call.firstFallback == null ? tryFrom(0, call, primary) : after(0, call, primary, call.firstFallback);
    }

    private Pending tryFrom(int index, Call call, Outcome primary) {
        if (index == entries.length || call.isPastRecovery() || !call.allowsStandIns()) {
            return call.leastBad(primary);
        }
        Pending answer = call.interception == null
                ? entries[index].answer(call, index == 0)
                : call.interception.standIn(call, () -> entries[index].answer(call, false));
        return answer instanceof Outcome
                ? after(index, call, primary, (Outcome) answer)
                : answer.then(outcome -> after(index, call, primary, outcome));
    }

    private Pending after(int index, Call call, Outcome primary, Outcome outcome) {
        FallbackCounts counts = entries[index].counts;
        if (outcome == Outcome.SKIPPED || outcome.kind == Kind.REJECTED) {
            counts.skipped.increment();
            return tryFrom(index + 1, call, primary);
        }
        (outcome.isValue() ? counts.answered : counts.failed).increment();
        if (outcome.callsForFallback()) {
            return tryFrom(index + 1, call, primary);
        }
        call.discardLastRun();
        return outcome;
    }
}
