package dev.retrofuse.agent.guard.callback;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.AttemptCallback;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.concurrent.Pending;

/**
 * A method that answers through a callback, and perhaps through a future as well. Each attempt gets a proxy in place of
 * the app's callback. As far as the rule allows, the proxy only listens, and the app gets the library's own calls and future.
 */
public final class CallbackAdapter implements AsyncAdapter {
    private static final Attribute<Caller> CALLER = new Attribute<>();

    private final CallbackType type;
    private final boolean returnsFuture;

    /** Whether a retry, a hedge, a fallback or a timeout may answer in an attempt's place. */
    public boolean replacesAnswers;

    /** Whether an attempt's answer is kept from the app until it is known to be the call's. */
    public boolean holdsAnswers;

    public CallbackAdapter(CallbackType type, boolean returnsFuture) {
        this.type = type;
        this.returnsFuture = returnsFuture;
    }

    @Override
    public Outcome present(Call call, Pipeline pipeline) {
        Caller caller = new Caller(call, type);
        CALLER.set(call, caller);
        Pending<Outcome> running = call.run(pipeline);
        Outcome atOnce = running.now();
        if (atOnce != null && atOnce.isSynchronous()) {
            return atOnce;
        }
        Object future = !returnsFuture
                ? null
                : caller.bodyReturned && !replacesAnswers ? caller.bodysFuture : caller.ownFuture();
        call.whenEnded(running, atOnce == null ? caller::answer : caller::answerAtOnce);
        return Outcome.of(Outcome.Kind.SUCCESS, future);
    }

    @Override
    public AttemptCallback callbackFor(Attempt attempt) {
        return new CallbackProxy(attempt, CALLER.require(attempt.call), type, holdsAnswers);
    }

    @Override
    public boolean follow(Object returned, Attempt attempt) {
        ((CallbackProxy) returned).follow();
        return true;
    }
}
