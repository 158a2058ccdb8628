package dev.retrofuse.agent.guard.async.grpc;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import io.grpc.ClientCall;

/** A {@code ClientCall} does nothing until it is started, so that is where the guarded call begins. */
public final class ClientCallAdapter implements AsyncAdapter {
    public ClientCallAdapter() {}

    @Override
    public Outcome present(Call call, Pipeline pipeline) {
        Outcome made = AsyncAdapter.unguarded(call);
        Object clientCall = made.isValue() ? made.value() : null;
        return clientCall == null
                ? made
                : Outcome.of(Outcome.Kind.SUCCESS, new GuardedClientCall(erased(clientCall), call, pipeline));
    }

    @Override
    public boolean follow(Object returned, Attempt attempt) {
        if (returned instanceof ClientCall) {
            GuardedClientCall.OF_CALL.require(attempt.call).startOn(erased(returned), attempt);
        }
        return returned instanceof ClientCall;
    }

    @SuppressWarnings("unchecked") // Its messages only pass through.
    private static ClientCall<Object, Object> erased(Object call) {
        return (ClientCall<Object, Object>) call;
    }
}
