package dev.retrofuse.agent.guard.request;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;

/**
 * A {@code set-up} method, such as the one that connects. Its failure counts. Its success does not, or a server that
 * accepts every connection and fails every request would never fail twice in a row.
 */
public final class SetUp implements Policy<Attempt> {
    /** Set if it succeeded, and not merely because its rule observes. */
    static final Attribute<Boolean> LET_IN = new Attribute<>();

    public SetUp() {}

    @Override
    public Stage<Attempt> stage() {
        return Stage.COUNTING;
    }

    @Override
    public boolean allowsAssembly(Call call) {
        return false;
    }

    @Override
    public Pending<Outcome> apply(Attempt attempt, Step<Attempt> next) {
        return next.run(attempt).then(outcome -> {
            if (outcome.kind == Outcome.Kind.SUCCESS) {
                attempt.doNotCount();
                LET_IN.set(attempt.call, !attempt.admission().isOnlyObserved());
            }
            return outcome;
        });
    }
}
