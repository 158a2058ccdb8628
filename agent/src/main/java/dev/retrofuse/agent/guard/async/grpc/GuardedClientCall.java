package dev.retrofuse.agent.guard.async.grpc;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Frame;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.concurrent.Pending;
import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the app gets in place of gRPC's call. It starts that one only if the breaker admits it. */
final class GuardedClientCall extends ClientCall<Object, Object> {
    static final Attribute<GuardedClientCall> OF_CALL = new Attribute<>();

    private final Call original;
    private final Pipeline pipeline;

    /** As in gRPC, a listener runs in the context in which its call was made. */
    private final Context context = Context.current();

    /** Null once the call has been refused. */
    private volatile @Nullable ClientCall<Object, Object> delegate;

    private volatile ClientCall.@Nullable Listener<Object> listener;
    private volatile @Nullable JudgingListener started;
    private volatile @Nullable Call guarded;
    private volatile boolean cancelled;
    private @Nullable Metadata headers;

    /** The thread that is inside {@link #start}, and what the real call threw at it. */
    private volatile @Nullable Thread starter;

    private @Nullable RuntimeException thrownAtStart;

    /** What the app has asked for while the call waits to be admitted; otherwise null. Guarded by this. */
    private @Nullable Queue<Consumer<ClientCall<Object, Object>>> waiting;

    GuardedClientCall(ClientCall<Object, Object> real, Call original, Pipeline pipeline) {
        this.delegate = real;
        this.original = original;
        this.pipeline = pipeline;
    }

    @Override
    public void start(ClientCall.Listener<Object> appsListener, Metadata appsHeaders) {
        ClientCall<Object, Object> real = delegate;
        Call call = original.again(Frame.currentScope());
        if (real == null) {
            throw new IllegalStateException("Already started");
        }
        if (listener != null || cancelled || call.isNested()) {
            real.start(appsListener, appsHeaders);
            return;
        }
        listener = appsListener;
        headers = appsHeaders;
        synchronized (this) {
            waiting = new ArrayDeque<>();
        }
        OF_CALL.set(call, this);
        call.replaceBody((self, arguments) -> real);
        guarded = call;
        starter = Thread.currentThread();
        call.start(pipeline, outcome -> ended(call, outcome));
        starter = null;
        if (thrownAtStart != null) {
            throw thrownAtStart;
        }
    }

    /** @param real what the body or a fallback made */
    void startOn(ClientCall<Object, Object> real, Attempt attempt) {
        JudgingListener judge = new JudgingListener(requireNonNull(listener), attempt);
        delegate = real;
        started = judge;
        attempt.source().inside(() -> {
            try {
                real.start(judge, requireNonNull(headers));
                catchUp();
            } catch (RuntimeException interceptors) {
                attempt.source().cancelled();
                if (Thread.currentThread().equals(starter)) {
                    thrownAtStart = interceptors;
                    catchUp();
                } else {
                    delegate = null;
                    catchUp();
                    onCallsExecutor(() -> judge.onClose(Status.fromThrowable(interceptors), new Metadata()));
                }
            }
        });
    }

    private void ended(Call call, Outcome outcome) {
        JudgingListener judge = started;
        if (judge == null) {
            delegate = null;
            catchUp();
            // On a worker, since a listener that calls again when it is refused would overflow the caller's stack.
            call.onWorker(Pending.of(call.isCancelled() ? Status.CANCELLED : statusOf(call, outcome)))
                    .whenDone(status -> Exemption.asApp(() -> onCallsExecutor(
                            context.wrap(() -> requireNonNull(listener).onClose(status, new Metadata())))));
        } else if (outcome.kind == Outcome.Kind.FAILURE && judge.closeWith(() -> statusOf(call, outcome))) {
            Exemption.asApp(() -> cancel("timed out", null));
        }
    }

    /** A blocking stream's caller sleeps until its own executor is given something to run. */
    private void onCallsExecutor(Runnable signal) {
        for (Object argument : original.arguments) {
            Executor executor = argument instanceof CallOptions ? ((CallOptions) argument).getExecutor() : null;
            if (executor != null) {
                executor.execute(signal);
                return;
            }
        }
        signal.run();
    }

    private static Status statusOf(Call call, Outcome outcome) {
        if (outcome.isValue()) {
            return Status.UNAVAILABLE.withDescription("the call was refused, and its fallback gave no other");
        }
        Throwable error = call.exceptionOf(outcome);
        Status status = Status.fromThrowable(error);
        return status.getCode() == Status.Code.UNKNOWN
                ? Status.UNAVAILABLE.withDescription(error.getMessage()).withCause(error)
                : status;
    }

    private void catchUp() {
        while (true) {
            Consumer<ClientCall<Object, Object>> next;
            synchronized (this) {
                next = waiting == null ? null : waiting.poll();
                if (next == null) {
                    waiting = null;
                    return;
                }
            }
            apply(next);
        }
    }

    private void whenAdmitted(Consumer<ClientCall<Object, Object>> operation) {
        synchronized (this) {
            if (waiting != null) {
                waiting.add(operation);
                return;
            }
        }
        apply(operation);
    }

    private void apply(Consumer<ClientCall<Object, Object>> operation) {
        ClientCall<Object, Object> real = delegate;
        if (real != null) {
            operation.accept(real);
        }
    }

    @Override
    public void request(int messages) {
        whenAdmitted(real -> real.request(messages));
    }

    @Override
    public void cancel(@Nullable String message, @Nullable Throwable cause) {
        cancelled = true;
        whenAdmitted(real -> real.cancel(message, cause));
        Call queued = guarded;
        if (queued != null && started == null) {
            // It would otherwise keep its place, and be sent before the cancel that waits behind its message.
            queued.cancel();
        }
    }

    @Override
    public void halfClose() {
        whenAdmitted(ClientCall::halfClose);
    }

    @Override
    public void sendMessage(Object message) {
        whenAdmitted(real -> real.sendMessage(message));
    }

    @Override
    public void setMessageCompression(boolean enabled) {
        whenAdmitted(real -> real.setMessageCompression(enabled));
    }

    @Override
    public boolean isReady() {
        ClientCall<Object, Object> real = delegate;
        return real != null && (listener == null || started != null) && real.isReady();
    }

    @Override
    public Attributes getAttributes() {
        ClientCall<Object, Object> real = delegate;
        return real == null ? Attributes.EMPTY : real.getAttributes();
    }
}
