package dev.retrofuse.agent.guard.dispatch;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.bridge.Site;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Frame;
import dev.retrofuse.agent.guard.call.InlineFrame;
import dev.retrofuse.agent.guard.call.InlineRoute;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Connects one woven method to its rule under one version of the config, and sends each call down the inline path or
 * into the pipeline. A reload makes new bindings, and calls that are running finish under the old ones.
 *
 * <p>A binding is reachable from the bridge's global table, so it holds only names and breakers. What refers to the
 * app is in its guards, and those hang from the app's own classes.
 */
public final class Binding extends Site {
    private final WovenMethod method;
    private final Source source;
    private final ClassValue<Linked> guards = new ClassValue<Linked>() {
        @Override
        protected Linked computeValue(Class<?> subject) {
            return new Linked(subject, source.link(subject));
        }
    };

    /** One of {@link #guards}, which is quicker to reach. Most methods only ever have the one. */
    private WeakReference<@Nullable Linked> usual = new WeakReference<>(null);

    /** The latest inline route. Kept in a guard, it would refer back to {@link #guards}, which then could never be collected. */
    private @Nullable InlineRoute route;

    /** The same, if no call needs its receiver or arguments to start. A race only sets these twice. */
    private @Nullable InlineRoute routeForAnyCall;

    /** Whether the leading arguments have proved too few, so that it is no use to ask for those first. */
    private boolean needsAll;

    public Binding(WovenMethod method, Source source) {
        this.method = method;
        this.source = source;
    }

    @Override
    public @Nullable Activation enter() {
        InlineRoute known = routeForAnyCall;
        if (known == null) {
            return needsAll ? Activation.NEEDS_ARGUMENTS : Activation.NEEDS_LEADING_ARGUMENTS;
        }
        try {
            InlineFrame frame = Frame.firstFree();
            if (!frame.isOutermost() && ExpectedCall.isAwaited()) {
                return Activation.NEEDS_LEADING_ARGUMENTS;
            }
            return frame.skipsRule(method) ? null : frame.start(known, null);
        } catch (Throwable fault) {
            Log.fault("starting a call", fault);
            return null;
        }
    }

    @Override
    public @Nullable Activation enter(
            @Nullable Object self, @Nullable Object first, @Nullable Object second, @Nullable Object third) {
        return enter(self, null, first, second, third);
    }

    @Override
    public @Nullable Activation enter(@Nullable Object self, @Nullable Object[] arguments) {
        return enter(self, arguments, null, null, null);
    }

    /** @param all null if only the leading arguments are given */
    private @Nullable Activation enter(
            @Nullable Object self,
            @Nullable Object @Nullable [] all,
            @Nullable Object first,
            @Nullable Object second,
            @Nullable Object third) {
        InlineFrame frame = null;
        Activation started = null;
        try {
            frame = Frame.firstFree();
            if (!frame.skipsRule(method)) {
                frame.startAgentWork();
                Guard guard = guardFor(self);
                if (guard != null && all == null && guard.needsAllArguments()) {
                    needsAll = true;
                    started = Activation.NEEDS_ARGUMENTS;
                } else if (guard != null) {
                    started = start(
                            frame,
                            guard,
                            self,
                            all != null ? all : frame.lend(guard.argumentsRead, first, second, third));
                }
            }
        } catch (Throwable fault) {
            Log.fault("starting a call", fault);
        } finally {
            if (frame != null) {
                frame.running = started == frame;
                // Written out, since a full stack could refuse a call, and the frame would then keep the app's objects.
                frame.leading[0] = null;
                frame.leading[1] = null;
                frame.leading[2] = null;
            }
        }
        return started;
    }

    private @Nullable Guard guardFor(@Nullable Object self) {
        Class<?> subject = source.subjectOf(self);
        Linked known = usual.get();
        if (known != null && known.subject == subject) {
            return known.guard;
        }
        Linked found = guards.get(subject);
        // Only a class of this method's own loader. Reading the weak reference on each call would keep another
        // loader alive through every concurrent collection.
        if (known == null && method.isDefinedBy(subject.getClassLoader())) {
            usual = new WeakReference<>(found);
        }
        return found.guard;
    }

    private @Nullable Activation start(
            InlineFrame frame, Guard guard, @Nullable Object self, @Nullable Object[] arguments) throws Throwable {
        if (guard.leavesAlone(frame.enclosingScope(), self, arguments)) {
            return null;
        }
        Activation special = guard.proxy != null
                ? guard.proxy.enter(guard, requireNonNull(self))
                : frame.isOutermost() ? null : ExpectedCall.take(guard.pipeline.method);
        if (special != null) {
            return special == ProxyLayer.PASS ? null : special;
        }
        String key = guard.keyOf(self, arguments);
        if (guard.inline) {
            return frame.start(routeTo(guard), key);
        }
        Call call = new Call(guard.pipeline.method, self, arguments, key, frame.enclosingScope());
        return call.isNested() ? null : new Detour((receiver, given) -> guard.pipeline.call(call));
    }

    private InlineRoute routeTo(Guard guard) {
        InlineRoute known = route;
        if (known == null || known.gate.rule != guard.rule) {
            known = new InlineRoute(guard.pipeline.method, self -> requireNonNull(guardFor(self)).pipeline);
            route = known;
            routeForAnyCall = guard.suitsAnyCall() ? known : null;
        }
        return known;
    }

    private static final class Linked {
        final Class<?> subject;
        final @Nullable Guard guard;

        Linked(Class<?> subject, @Nullable Guard guard) {
            this.subject = subject;
            this.guard = guard;
        }
    }

    /** Where guards come from. */
    public interface Source {
        /** The class that decides which rule and fallbacks a call gets: the real receiver's, or a static method's. */
        Class<?> subjectOf(@Nullable Object self);

        /** Null if no rule covers this class. */
        @Nullable
        Guard link(Class<?> subject);
    }
}
