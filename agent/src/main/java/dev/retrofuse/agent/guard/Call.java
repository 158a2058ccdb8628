package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One call of a protected method, or one subscription to what it returned. The steps work on it one after another, so
 * its fields need no locks even when they run on different threads.
 */
public final class Call extends Mark {
    static final long FOREVER = Long.MAX_VALUE;

    /** While a stand-in answers behind a proxy, the real bean. */
    public @Nullable Object self;

    public final @Nullable Object[] arguments;
    final Guard guard;
    Invoker body;

    @Nullable
    Interception interception;

    /** The body's run at the time of the call, until a subscription's first attempt has used it. */
    @Nullable
    Assembly assembly;

    /** The publisher that the next attempt subscribes to without running the body. */
    @Nullable
    Object assembled;

    /** Why the body may not run in place, when that was found out on entry. */
    @Nullable
    Outcome refusal;

    /** A set-up method has let this request in, so it can no longer be refused. */
    boolean admitted;

    /** How the first fallback ended, if a {@link Shortcut} has tried it already. */
    @Nullable
    Outcome firstFallback;

    /** How the latest run of the body ended. */
    @Nullable
    Outcome lastRun;

    /** A run that was abandoned at its deadline and may still be going. */
    @Nullable
    Promise straggler;

    /** Items have reached the subscriber, so it is too late for a retry or a fallback. */
    volatile boolean emitted;

    /** What the return style keeps for this call. */
    public @Nullable Object attachment;

    private final @Nullable Cancellation cancellation;
    private @Nullable Outcome primary;
    private @Nullable Throwable cause;
    private @Nullable Outcome lastError;
    private List<Throwable> errors = Collections.emptyList();
    private Map<CacheKey, Optional<EntryKey>> cacheKeys = Collections.emptyMap();

    Call(Guard guard, @Nullable Object self, @Nullable Object[] arguments, @Nullable String key, @Nullable Mark outer) {
        super(guard.rule, key, outer);
        this.guard = guard;
        this.body = guard.watchedBody();
        this.self = self;
        this.arguments = arguments;
        this.cancellation = guard.style == null ? null : new Cancellation();
    }

    /** The same call afresh, inside the given marks or else those of the subscribing thread. */
    public Call forSubscription(@Nullable Mark inContext) {
        Call call = new Call(
                guard,
                self,
                arguments,
                key,
                inContext != null ? inContext : Frame.firstFree().outerMarks());
        call.body = body;
        call.interception = interception;
        call.assembly = assembly;
        call.cacheKeys = new HashMap<>(cacheKeys);
        return call;
    }

    /** Runs a body that returns a publisher now, as it would run without the agent. Null if that has to wait. */
    public @Nullable Assembly assemble() {
        assembly = guard.assemble(this);
        return assembly;
    }

    /** Whether a retry or a fallback may follow this outcome. */
    public boolean canRecoverFrom(Outcome outcome) {
        return guard.recovers && outcome.callsForFallback();
    }

    @Nullable
    Object takeAssembled() {
        Object publisher = assembled;
        assembled = null;
        return publisher;
    }

    /** Passes the call through its rule's steps. */
    public Pending run() {
        return guard.run(this);
    }

    /** Runs just the body, inside this call's mark. */
    public @Nullable Object invokeBody() throws Throwable {
        return invoke(this, body, guard.method);
    }

    public boolean isObserved() {
        return guard.observing;
    }

    /** What the caller gets for an outcome that is not a value. */
    public Throwable exceptionOf(Outcome outcome) {
        return outcome.exception(guard.exceptions.forCall(arguments));
    }

    /** Why the fallbacks are running. */
    public Throwable cause() {
        if (cause == null) {
            cause = requireNonNull(primary).cause(guard.exceptions.forCall(arguments));
        }
        return cause;
    }

    /** Only async calls have one. */
    public Cancellation cancellation() {
        return requireNonNull(cancellation);
    }

    /** Whether a fallback failed by itself, and the rejection in its exception is only the cause that it was given. */
    boolean merelyCites(Throwable thrown) {
        return cause != null
                && !cause.equals(Judge.unwrap(thrown))
                && Objects.equals(Causes.rejectionIn(thrown), Causes.rejectionIn(cause));
    }

    /** False if a fallback or a cache might bypass one of the app's access checks. */
    boolean allowsStandIns() {
        return !guard.deniesInBody() && (interception == null || interception.allowsStandIns());
    }

    boolean blocks() {
        return cancellation == null;
    }

    boolean isPastRecovery() {
        return emitted || (cancellation != null && cancellation.isCancelled());
    }

    @Nullable
    Object invoke(Mark inside, Invoker invoker, @Nullable WovenMethod reinvoking) throws Throwable {
        // An interception decides for itself whether to call the proxy's method again.
        Frame frame = Frame.enter(inside, interception != null && invoker == body ? null : reinvoking);
        try {
            return invoker.invoke(self, arguments);
        } finally {
            frame.running = false;
            frame.leave();
        }
    }

    /**
     * Waits for the promise. Ends in {@link Outcome#TIME_UP} or {@link Outcome#GAVE_UP} if either comes first, and
     * completes the promise with that, so whoever else would complete it learns that it is too late.
     */
    Pending await(Promise promise, long nanos) {
        Clock.Alarm alarm = nanos == FOREVER
                ? Clock.Alarm.NONE
                : guard.scheduler.clock.schedule(nanos, () -> promise.complete(Outcome.TIME_UP));
        if (cancellation != null) {
            cancellation.onCancel(() -> promise.complete(Outcome.GAVE_UP));
            promise.whenDone(outcome -> alarm.cancel());
            return guard.scheduler.onWorker(promise);
        }
        try {
            promise.future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            promise.complete(Outcome.GAVE_UP);
        } catch (ExecutionException e) {
            throw new IllegalStateException("a promise only ever completes normally", e);
        } finally {
            alarm.cancel();
        }
        return promise.future.join();
    }

    Pending pause(long nanos) {
        return nanos <= 0 ? Outcome.TIME_UP : await(new Promise(), nanos);
    }

    /** Read once, before the body can change the arguments. Null if nothing may be stored or served. */
    @Nullable
    EntryKey cacheKey(CacheKey source) {
        if (cacheKeys.isEmpty()) {
            cacheKeys = new HashMap<>(2);
        }
        return cacheKeys
                .computeIfAbsent(source, unread -> Optional.ofNullable(guard.cacheKey(this, source)))
                .orElse(null);
    }

    void startFallbacks(Outcome failure) {
        primary = failure;
    }

    void noteError(Outcome outcome) {
        Throwable thrown = outcome.thrown();
        if (thrown != null && outcome.callsForFallback()) {
            errors = errors.isEmpty() ? new ArrayList<>() : errors;
            if (errors.size() < Causes.MAX_SUPPRESSED) {
                errors.add(thrown);
            }
            lastError = outcome;
        }
    }

    /** Closes the body's last result, which something else is about to replace. */
    void discardLastRun() {
        if (lastRun != null) {
            lastRun.discard();
            lastRun = null;
        }
    }

    /** When nothing succeeded: the body's last result, else the last error of anything that ran, else the rejection. */
    Outcome leastBad(Outcome rejection) {
        if (lastRun != null && lastRun.isValue()) {
            return lastRun;
        }
        if (lastError == null) {
            return rejection;
        }
        Causes.suppress(errors, requireNonNull(lastError.thrown()));
        return lastError;
    }
}
