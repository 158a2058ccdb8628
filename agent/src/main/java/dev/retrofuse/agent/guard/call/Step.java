package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.guard.concurrent.Pending;

/** The rest of the pipeline, as one policy sees it. */
public interface Step<T> {
    Pending<Outcome> run(T callOrAttempt);
}
