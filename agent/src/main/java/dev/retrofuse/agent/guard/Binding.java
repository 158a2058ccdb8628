package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.bridge.Site;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.StateMachine;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Connects one woven method to its rule under one version of the config. A reload makes new bindings, and calls that
 * are running finish under the old ones.
 *
 * <p>A binding is reachable from the bridge's global table, so it holds only names and breakers. What refers to the
 * app is in its guards, and those hang from the app's own classes.
 */
public final class Binding extends Site {
    private final WovenMethod method;
    private final Source source;
    private final ClassValue<Optional<Guard>> guards = new ClassValue<Optional<Guard>>() {
        @Override
        protected Optional<Guard> computeValue(Class<?> subject) {
            return Optional.ofNullable(source.link(subject));
        }
    };

    /** Set by the first call, if the rule needs nothing of a healthy call but its count. A race only repeats that. */
    private @Nullable Plain plain;

    /** Likewise, if it needs a {@link Stopwatch} as well. */
    private @Nullable Plain light;

    public Binding(WovenMethod method, Source source) {
        this.method = method;
        this.source = source;
    }

    @Override
    public @Nullable Activation enter() {
        Plain known = plain;
        if (known == null) {
            return Activation.NEEDS_ARGUMENTS;
        }
        Frame frame = Frame.outermost();
        while (frame.running) {
            if (frame.involves(known.rule, known.breaker)) {
                return frame.isPlainCallOf(known.rule) ? null : Activation.NEEDS_ARGUMENTS;
            }
            frame = frame.inner();
        }
        return frame.startPlain(known, known.machine.tryAcquire());
    }

    @Override
    public @Nullable Activation enter(@Nullable Object self, @Nullable Object[] arguments) {
        Frame frame = Frame.firstFree();
        if (frame.letsThrough(method)) {
            return null;
        }
        boolean started = false;
        try {
            frame.startAgentWork();
            Guard guard = guardFor(self);
            Activation detour = guard == null ? null : detour(frame, guard, self);
            if (detour != null) {
                return detour == ProxyLayer.PASS ? null : detour;
            }
            started = guard != null && start(frame, guard, self, arguments);
        } catch (Throwable fault) {
            Log.fault("starting a call", fault);
        } finally {
            frame.running = started;
        }
        return started ? frame : null;
    }

    @Nullable
    Guard guardFor(@Nullable Object self) {
        return guards.get(source.subjectOf(self)).orElse(null);
    }

    /** Null unless the call is a proxy's, or is the bean's end of one that is guarded at its proxy. */
    private static @Nullable Activation detour(Frame frame, Guard guard, @Nullable Object self) throws Throwable {
        if (guard.proxy != null) {
            return guard.proxy.enter(guard, requireNonNull(self));
        }
        BeanCall expected = frame.isOutermost() ? null : BeanCall.expectedBy(guard);
        if (expected != null) {
            expected.running = true;
        }
        return expected;
    }

    /** False if the call is nested in one of the same rule and key, and goes straight to the body. */
    private boolean start(Frame frame, Guard guard, @Nullable Object self, @Nullable Object[] arguments) {
        String key = guard.keyOf(self, arguments);
        if (guard.isLight()) {
            if (light == null) {
                light = new Plain(this, guard.rule, null, guard.breaker);
            }
            if (frame.tryStartLight(light, guard, key)) {
                return true;
            }
            if (frame.repeatsLightCall(guard.rule, key)) {
                return false;
            }
        } else if (plain == null && guard.isPlain()) {
            plain = new Plain(this, guard.rule, null, guard.breaker);
        }
        Call call = new Call(guard, self, arguments, key, frame.outerMarks());
        if (call.isNested()) {
            return false;
        }
        frame.start(call);
        return true;
    }

    /** Where guards come from. */
    public interface Source {
        /** The class that decides which rule and fallbacks a call gets: the real receiver's, or a static method's. */
        Class<?> subjectOf(@Nullable Object self);

        /** Null if no rule covers this class. */
        @Nullable
        Guard link(Class<?> subject);
    }

    /** All that the inline healthy path reads. For a light call, the key and its breaker are filled in on take-over. */
    static final class Plain {
        /** Null for a fallback's frame, which the advice never ends. */
        final @Nullable Binding binding;

        final Rule rule;
        final @Nullable String key;
        final Breaker breaker;
        final StateMachine machine;

        Plain(@Nullable Binding binding, Rule rule, @Nullable String key, Breaker breaker) {
            this.binding = binding;
            this.rule = rule;
            this.key = key;
            this.breaker = breaker;
            this.machine = breaker.machine;
        }

        /** Gives a call that has left the healthy path the objects that any other call has from the start. */
        Mark resume(Call call, @Nullable Permit permit) {
            if (permit == null) {
                call.refusal = breaker.gate.whileOpen;
                return call;
            }
            Attempt attempt = new Attempt(call, true);
            attempt.hold(breaker, permit);
            return attempt;
        }
    }
}
