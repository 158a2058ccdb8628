package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.agent.status.CallListener;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call of a protected method in the pipeline, or one subscription to what the method returned. */
public final class Call extends Execution {
    public final ProtectedMethod method;
    public final @Nullable Object self;
    public final @Nullable Object[] arguments;

    /** The breaker's key; null if the rule has none, or it could not be read. */
    public final @Nullable String key;

    public final History history = new History();

    final @Nullable CallScope outer;

    Attribute.@Nullable Value attributes;

    /** Null for the woven method itself. */
    @Nullable
    Invoker body;

    @Nullable
    Attempt current;

    /** Items have reached the subscriber, so it is too late for a retry or a fallback. */
    volatile boolean emitted;

    // How the next attempt differs from any other.
    AdmissionMode nextAdmission = AdmissionMode.NORMAL;

    /** What the body has returned already, for that attempt to subscribe to. */
    @Nullable
    Object assembled;

    private @Nullable Outcome firstOutcome;

    final Orphan orphan = new Orphan(this);

    /** The agent's own fault that has cut the call short, if one has. */
    volatile @Nullable Throwable fault;

    /** What its steps ended in. */
    @Nullable
    Outcome ending;

    /** The caller's span. Only an async call keeps it, since its events may come on any thread. */
    private @Nullable CallListener span;

    private boolean standInsForbidden;
    private boolean cachesForbidden;
    private volatile @Nullable Consumer<Outcome> onEnd;

    /** @param outer the calls that it is inside */
    public Call(
            ProtectedMethod method,
            @Nullable Object self,
            @Nullable Object[] arguments,
            @Nullable String key,
            @Nullable CallScope outer) {
        super(method);
        this.method = method;
        this.self = self;
        this.arguments = arguments;
        this.key = key;
        this.outer = CallScope.shared(outer);
        this.span = isBlocking() ? null : method.listeners.callersSpan();
    }

    /** The same call afresh, with attempts and a cancellation of its own, inside the given calls. */
    public Call again(@Nullable CallScope inside) {
        Call copy = new Call(method, self, arguments, key, inside);
        copy.body = body;
        copy.attributes = attributes;
        copy.span = copy.span != null ? copy.span : span;
        copy.standInsForbidden = standInsForbidden;
        copy.cachesForbidden = cachesForbidden;
        return copy;
    }

    /** A copy that makes this call's next attempt, for a policy that has several going at once. */
    public Call fork() {
        Call fork = again(outer);
        fork.nextAdmission = nextAdmission;
        fork.assembled = assembled;
        fork.firstOutcome = takeFirstOutcome();
        nextAdmission = AdmissionMode.NORMAL;
        assembled = null;
        return fork;
    }

    /** Whether it is inside a call of the same rule and key, and so is not guarded again. */
    public boolean isNested() {
        return CallScope.contains(outer, method.gate.rule, key);
    }

    public boolean isPastRecovery() {
        return emitted || isCancelled() || fault != null;
    }

    public boolean hasStartedBody() {
        return history.bodyStarted;
    }

    /** False if a fallback or a cache might bypass one of the app's access checks. */
    public boolean allowsStandIns() {
        return !standInsForbidden && !method.denials.seenInBody();
    }

    public void forbidStandIns() {
        standInsForbidden = true;
    }

    /** False if its answer may differ from that of another call with an equal key. */
    public boolean allowsCaches() {
        return !cachesForbidden && allowsStandIns();
    }

    public void forbidCaches() {
        cachesForbidden = true;
    }

    public void replaceBody(Invoker instead) {
        body = instead;
    }

    public void admitNextAttempt(AdmissionMode mode) {
        nextAdmission = mode;
    }

    /** Has the pipeline take this as the outcome of the first attempt, which is over and counted. */
    public void resumeWith(Outcome first) {
        firstOutcome = first;
    }

    /** Counts the event, and tells the listeners. */
    public void report(CallEvent.Kind kind, Object detail) {
        method.report(kind, detail, key, span);
    }

    public OwnExceptions ownExceptions() {
        return method.exceptions.forCall(arguments);
    }

    /** What the caller gets for an outcome that is not a value. */
    public Throwable exceptionOf(Outcome outcome) {
        return outcome.exception(ownExceptions());
    }

    /** What a fallback is told went wrong. */
    public Throwable causeOf(Outcome failure) {
        return failure.cause(ownExceptions());
    }

    public boolean hasEmitted() {
        return emitted;
    }

    /** Runs the body with no policy and no count. */
    public @Nullable Object invokeUnguarded() throws Throwable {
        return body != null ? body.invoke(self, arguments) : invokeWovenMethod(outer);
    }

    /** Runs the woven method's own code, for a body that has been replaced. */
    public @Nullable Object invokeWovenMethod(@Nullable CallScope inside) throws Throwable {
        Frame frame = Frame.enterApp(inside, method.woven);
        try {
            return method.body.invoke(self, arguments);
        } finally {
            frame.running = false;
        }
    }

    /** Passes the call through the steps, and releases what it holds when they end. */
    public Pending<Outcome> run(Step<Call> steps) {
        return steps.run(this).then(outcome -> {
            ending = outcome;
            try {
                releaseAll();
            } catch (RuntimeException fault) {
                Log.fault("releasing what a call held", fault);
            }
            return outcome;
        });
    }

    /** Runs an async call from a thread of the app. The action gets an outcome, whatever fault the agent meets. */
    public void start(Step<Call> steps, Consumer<Outcome> action) {
        onEnd = action;
        resume(() -> whenEnded(run(steps), action));
    }

    /** The same for a call that is running already. */
    public void whenEnded(Pending<Outcome> running, Consumer<Outcome> action) {
        onEnd = action;
        if (fault != null) {
            // It was cut short before there was anyone to tell.
            release();
            return;
        }
        running.subscribe(this::end, thrown -> {
            throw new IllegalStateException("no policy could go on", thrown);
        });
    }

    public void cancel() {
        resume(cancellation()::cancel);
    }

    /** The way into an async call from any thread. After a fault, the call ends with the best outcome that it has. */
    public void resume(Runnable step) {
        Frame frame = null;
        try {
            frame = Frame.enterAgent();
            step.run();
        } catch (Throwable thrown) {
            fault = thrown;
            synchronized (Orphan.LOCK) {
                if (!orphan.listed) {
                    orphan.listed = true;
                    orphan.next = Orphan.first;
                    Orphan.first = orphan;
                }
            }
            Log.fault("continuing an async call", thrown);
            Orphans.releaseAll();
        } finally {
            if (frame != null) {
                frame.running = false;
            }
        }
    }

    /** For a call that a fault has cut short. */
    @Override
    public void release() {
        releaseAll();
        wakeBlockedThread();
        Consumer<Outcome> action = onEnd;
        if (action != null) {
            AsyncSource source = current == null ? null : current.source;
            Outcome best = ending != null ? ending : source != null ? source.bestOutcome() : null;
            Outcome answer = best != null ? best : Outcome.threw(Outcome.Kind.CANCELLED, requireNonNull(fault));
            Runnable deliver = () -> action.accept(answer);
            method.scheduler.workers().execute(() -> resume(deliver));
            onEnd = null;
        }
    }

    /** Makes what will start the step on a worker. It allocates only within {@link #resume}, so no fault is missed. */
    Runnable toWorker(Runnable step) {
        Executor workers = method.scheduler.workers();
        Runnable task = () -> resume(step);
        Runnable submit = () -> workers.execute(task);
        return () -> resume(submit);
    }

    @Override
    Call call() {
        return this;
    }

    @Nullable
    Outcome takeFirstOutcome() {
        Outcome first = firstOutcome;
        firstOutcome = null;
        return first;
    }

    private void end(Outcome outcome) {
        Consumer<Outcome> action = onEnd;
        if (action != null) {
            action.accept(outcome);
            onEnd = null;
        }
    }

    private void releaseAll() {
        try {
            if (current != null) {
                current.release();
            }
        } finally {
            releaseLeases(0);
        }
    }
}
