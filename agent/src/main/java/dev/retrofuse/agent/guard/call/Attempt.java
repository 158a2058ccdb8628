package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.breaker.Admission;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.Decision;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.call.Outcome.Kind;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.Refusal;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of the body or of a fallback method, from asking its breaker to being counted. */
public final class Attempt extends Execution {
    public final Call call;

    final CallScope scope;

    /** Null for the body. For a fallback, the cause that it was given, if it asked for one. */
    private final @Nullable Supplier<@Nullable Throwable> givenCause;

    /** False for an {@link Assembly}. */
    boolean followsResult = true;

    /** It has ended, so a slot that is granted later must be released at once. */
    volatile boolean released;

    BooleanSupplier stopDeadline = () -> true;

    @Nullable
    AsyncSource source;

    private boolean counted = true;

    Attempt(Call call, CallScope scope, @Nullable Supplier<@Nullable Throwable> givenCause) {
        super(call.method);
        this.call = call;
        this.scope = scope;
        this.givenCause = givenCause;
    }

    public static Attempt ofBody(Call call) {
        return next(call, null);
    }

    public static Attempt ofFallback(Call call, Supplier<@Nullable Throwable> givenCause) {
        return next(call, givenCause);
    }

    private static Attempt next(Call call, @Nullable Supplier<@Nullable Throwable> givenCause) {
        CallScope scope = new CallScope(new Admission());
        scope.rule = call.method.gate.rule;
        scope.key = call.key;
        scope.outer = call.outer;
        Attempt attempt = new Attempt(call, scope, givenCause);
        if (call.current != null) {
            call.current.release();
        }
        call.current = attempt;
        if (!call.isBlocking()) {
            call.cancellation().onCancel(attempt.cancellation()::cancel);
        }
        return attempt;
    }

    /** Runs the step if the breaker admits it, and counts the outcome. */
    public Pending<Outcome> run(Gate gate, Step<Attempt> step) {
        AdmissionMode mode = call.nextAdmission;
        call.nextAdmission = AdmissionMode.NORMAL;
        Decision decision = admit(gate, mode);
        return decision == Decision.ADMITTED || decision == Decision.REFUSED
                ? proceed(decision, mode, step)
                : new AdmissionQueue(this, gate).await(decision).then(decided -> proceed(decided, mode, step));
    }

    public Pending<Outcome> invokeBody() {
        return invoke(call.body != null ? call.body : call.method.body);
    }

    /** Calls into the app, and follows what comes back to its end. */
    public Pending<Outcome> invoke(Invoker invoker) {
        AsyncAdapter adapter = call.method.adapter;
        return adapter == null ? invokeHere(invoker) : adapter.inContext(call, () -> invokeHere(invoker));
    }

    public boolean isOfBody() {
        return givenCause == null;
    }

    public Admission admission() {
        return scope.admission;
    }

    /** For calls that are made on its behalf, on any thread. */
    public CallScope sharedScope() {
        return requireNonNull(CallScope.shared(scope));
    }

    /** Its permit goes back without an outcome. */
    public void doNotCount() {
        counted = false;
    }

    /** @param stop stops the deadline, and says whether that was in time */
    public void setDeadline(BooleanSupplier stop) {
        stopDeadline = stop;
    }

    /** Classifies an exception as if the body or fallback had thrown it. */
    public Outcome threw(Throwable thrown) {
        return Outcome.threw(call.method.classifier.kindOf(this, thrown), thrown);
    }

    /** Counts the exception at once if it is a failure, whatever the attempt's outcome will be. */
    public void countIfFailure(Throwable thrown) {
        Outcome outcome = threw(thrown);
        if (outcome.kind == Kind.FAILURE) {
            admission().share().failNow(outcome.asFailure(call.method.gate.rule.name()));
        }
    }

    /** For an adapter, once it has been asked to follow what the body or fallback returned. */
    public AsyncSource source() {
        return requireNonNull(source);
    }

    @Override
    public void release() {
        released = true;
        try {
            releaseLeases(0);
        } finally {
            admission().release();
        }
    }

    @Override
    Call call() {
        return call;
    }

    /** After a fault, the attempt runs with whatever it has been given so far. */
    Decision admit(Gate gate, AdmissionMode mode) {
        try {
            return scope.admit(gate, mode, true);
        } catch (RuntimeException | Error fault) {
            Log.fault("admitting a call", fault);
            return Decision.ADMITTED;
        }
    }

    Outcome refused() {
        call.history.refused = true;
        Refusal refusal = admission().refusal();
        Breaker breaker = admission().breaker();
        if (isOfBody()) {
            call.report(CallEvent.Kind.REJECTED, refusal);
        }
        return Outcome.deferred(
                Kind.REJECTED,
                own -> refusal == Refusal.OPEN
                        ? own.circuitOpen(breaker.name(), breaker.retryAfter())
                        : own.rejected("breaker \"" + breaker.name() + "\" is at its " + refusal + " of "
                                + breaker.describeSettings().get(refusal.toString())));
    }

    Outcome returned(@Nullable Object value) {
        return returned(
                value, isOfBody() ? call.method.classifier.whyBad(scope, call.self, call.arguments, value) : null);
    }

    Outcome returned(@Nullable Object value, @Nullable String whyBad) {
        return OutcomeClassifier.ofValue(value, whyBad, isBlocking());
    }

    /** Counts the outcome, and gives back what the attempt held. */
    Outcome settle(Outcome outcome) {
        try {
            if (outcome.kind == Kind.DENIED && isOfBody()) {
                call.method.denials.noteInBody(requireNonNull(outcome.thrown()));
            }
            if (outcome.kind != Kind.REJECTED) {
                call.history.note(outcome, isOfBody());
            }
            try {
                releaseLeases(0);
            } finally {
                count(outcome);
            }
        } catch (RuntimeException | Error fault) {
            Log.fault("counting a call", fault);
        }
        return outcome;
    }

    /** Whether a fallback failed by itself, and the rejection in its exception is only the cause that it was given. */
    boolean merelyCitesItsCause(Throwable thrown) {
        Throwable cause = givenCause == null ? null : givenCause.get();
        return cause != null
                && !Causes.isSame(cause, OutcomeClassifier.unwrap(thrown))
                && Causes.isSame(Causes.rejectionIn(thrown), Causes.rejectionIn(cause));
    }

    private Pending<Outcome> proceed(Decision decision, AdmissionMode mode, Step<Attempt> step) {
        if (decision == Decision.REFUSED) {
            return mode == AdmissionMode.IF_FREE ? Outcome.of(Kind.REJECTED, null) : refused();
        }
        if (decision == Decision.GAVE_UP || isCancelled()) {
            admission().ignored();
            return Outcome.CALLER_GAVE_UP;
        }
        if (isOfBody()) {
            // Only now: had this attempt been refused, the last result might have been the caller's answer.
            call.history.discardLastRun();
        }
        Pending<Outcome> ran = step.run(this);
        Outcome done = ran.now();
        return done != null ? settle(done) : ran.then(this::settle);
    }

    private void count(Outcome outcome) {
        Admission admission = admission();
        if (!counted) {
            admission.release();
        } else if (outcome.kind == Kind.SUCCESS) {
            admission.succeeded();
        } else if (outcome.kind == Kind.FAILURE) {
            admission.failed(outcome.asFailure(call.method.gate.rule.name()));
        } else if (outcome.kind == Kind.REJECTED) {
            admission.rejected();
        } else {
            admission.ignored();
        }
    }

    private Pending<Outcome> invokeHere(Invoker invoker) {
        Object value = isOfBody() ? call.assembled : null;
        if (value != null) {
            call.assembled = null;
            return follow(value);
        }
        AsyncAdapter adapter = call.method.adapter;
        AttemptCallback callback = adapter == null ? null : adapter.callbackFor(this);
        @Nullable Object[] arguments = callback == null ? call.arguments : callback.arguments();
        if (isOfBody()) {
            call.history.bodyStarted = true;
        }
        // Read after that write, so that the body does not run both here and in place of a call that was cut short.
        if (call.fault != null) {
            return Outcome.CALLER_GAVE_UP;
        }
        Throwable thrown = null;
        Frame frame = Frame.enterApp(scope, invoker == call.method.body ? call.method.woven : null);
        try {
            value = invoker.invoke(call.self, arguments);
        } catch (Throwable apps) {
            thrown = apps;
        }
        frame.running = false;
        frame.reinvoking = null;
        if (isOfBody()) {
            call.history.bodyValue = value;
            call.history.bodyThrew = thrown;
            call.history.bodyRan = true;
        }
        boolean owesAsyncValue = isOfBody() && !isBlocking();
        if (thrown != null) {
            return owesAsyncValue ? threw(thrown).asSynchronous() : threw(thrown);
        }
        if (callback != null) {
            callback.returned(value);
            return follow(callback);
        }
        if (owesAsyncValue && (value == null || !followsResult)) {
            return Outcome.of(Kind.SUCCESS, value).asSynchronous();
        }
        return follow(value);
    }

    private Pending<Outcome> follow(@Nullable Object value) {
        AsyncAdapter adapter = call.method.adapter;
        if (adapter == null || value == null) {
            return returned(value);
        }
        AsyncSource followed = new AsyncSource(this);
        source = followed;
        return adapter.follow(value, this) ? followed.outcome : returned(value);
    }
}
