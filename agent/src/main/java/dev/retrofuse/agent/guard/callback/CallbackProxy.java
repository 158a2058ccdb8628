package dev.retrofuse.agent.guard.callback;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.AttemptCallback;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.jvm.Log;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What the library calls in place of the app's callback, for one attempt. The first answer that it hears is counted. */
final class CallbackProxy implements AttemptCallback, InvocationHandler {
    private static final Object[] NONE = {};

    private final Attempt attempt;
    private final Caller caller;
    private final CallbackType type;
    private final boolean holdsAnswer;
    private @Nullable Object returned;

    // A library may answer before its method has returned, and so before the attempt is followed. Guarded by this.
    private boolean followed;
    private @Nullable Answer early;

    /** It has timed out, lost a race, or been answered for by the agent, so the app hears no more of it. */
    private volatile boolean dropped;

    CallbackProxy(Attempt attempt, Caller caller, CallbackType type, boolean holdsAnswer) {
        this.attempt = attempt;
        this.caller = caller;
        this.type = type;
        this.holdsAnswer = holdsAnswer;
    }

    @Override
    public @Nullable Object[] arguments() {
        @Nullable Object[] arguments = attempt.call.arguments.clone();
        arguments[type.position()] = type.newProxy(this);
        return arguments;
    }

    @Override
    public void returned(@Nullable Object value) {
        returned = value;
        if (attempt.isOfBody()) {
            caller.bodysFuture = value;
            caller.bodyReturned = true;
        }
    }

    void follow() {
        Answer answer;
        synchronized (this) {
            followed = true;
            answer = early;
        }
        if (answer != null) {
            report(answer);
            return;
        }
        attempt.cancellation().onCancel(() -> {
            dropped = true;
            attempt.source().cancelled();
            if (returned instanceof Future) {
                Future<?> future = (Future<?>) returned;
                Exemption.asApp(() -> future.cancel(true));
            }
        });
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given) throws Throwable {
        @Nullable Object[] arguments = given == null ? NONE : given;
        Object callback = caller.callback;
        if (method.getDeclaringClass() == Object.class) {
            if (method.getName().equals("equals") && arguments[0] == proxy) {
                return true;
            }
            return type.forward(callback == null ? this : callback, method, arguments);
        }
        Answer answer = type.read(method, arguments);
        boolean abandoned = attempt.isOfBody() && attempt.call.history.abandonedRun() != null;
        boolean reachesApp = !dropped && !abandoned && (answer == null || (!holdsAnswer && caller.claim(this)));
        if (answer != null) {
            // First, so that the call is counted and its slot is free before the app's code goes on.
            hear(answer);
        }
        return reachesApp && callback != null
                ? type.forward(callback, method, arguments)
                : zeroOf(method.getReturnType());
    }

    private void hear(Answer answer) {
        try {
            synchronized (this) {
                if (!followed) {
                    early = early == null ? answer : early;
                    return;
                }
            }
            report(answer);
        } catch (RuntimeException | Error fault) {
            Log.fault("hearing a callback", fault);
        }
    }

    private void report(Answer answer) {
        if (answer.error != null) {
            attempt.source().failed(answer.error);
        } else if (dropped || attempt.source().outcome() == null) {
            // A value that comes too late is closed. One that follows the first answer has gone to the app.
            attempt.source().gave(answer.value, null);
        }
    }

    private static @Nullable Object zeroOf(Class<?> type) {
        return type.isPrimitive() && type != void.class ? Array.get(Array.newInstance(type, 1), 0) : null;
    }
}
